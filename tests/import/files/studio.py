"""Builds one scene in Blender, and exports it as studio.fbx and studio.glb."""

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF exporter needs the name.
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.frame_start, scene.frame_end = 0, 24


def finish(name, color, metal=0, roughness=0.5, alpha=1):
    """Names and paints the object that was added last."""
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.blend_method = "BLEND" if alpha < 1 else "OPAQUE"
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Metallic"].default_value = metal
    inputs["Roughness"].default_value = roughness
    inputs["Alpha"].default_value = alpha
    bpy.context.object.name = name
    bpy.context.object.data.materials.append(material)
    return bpy.context.object


def animate(owner, field, last):
    owner.keyframe_insert(field, frame=0)
    setattr(owner, field, last)
    owner.keyframe_insert(field, frame=24)


bpy.ops.mesh.primitive_cone_add(vertices=5, location=(2, 0, 1), rotation=(0.2, 0, 0.5))
cone = finish("cone", (0.8, 0.2, 0.05), roughness=0.3)
animate(cone, "rotation_euler", (1, 0.4, 3))

bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 1.5, 0), rotation=(0.3, 0.6, 0))
child = finish("child", (0.1, 0.3, 0.8), metal=1, roughness=0.4)
child.parent, child.scale = cone, (-1, 0.5, 0.25)

bpy.ops.mesh.primitive_cube_add(size=1, location=(0, -2, 1))
finish("glass", (0.1, 0.8, 0.3), alpha=0.4)

bpy.ops.object.armature_add(location=(-2, 0, 0), rotation=(0, 0.3, 0))
rig = bpy.context.object
bpy.ops.object.mode_set(mode="EDIT")
lower, upper = rig.data.edit_bones[0], rig.data.edit_bones.new("upper")
upper.head, upper.tail, upper.parent = lower.tail, (0, 0, 2), lower
bpy.ops.object.mode_set(mode="OBJECT")
animate(rig.pose.bones["upper"], "rotation_quaternion", (0.8, 0, 0, 0.6))

bpy.ops.mesh.primitive_cylinder_add(vertices=5, radius=0.3, location=(0.3, 0, 1))
skin = finish("skin", (0.7, 0.7, 0.1))
skin.parent = skin.modifiers.new("rig", "ARMATURE").object = rig
for bone, side in ("Bone", -1), ("upper", 1):
    held = [vertex.index for vertex in skin.data.vertices if vertex.co.z * side > 0]
    skin.vertex_groups.new(name=bone).add(held, 1, "REPLACE")

for name, kind in ("lens", "PERSP"), ("plan", "ORTHO"):
    bpy.ops.object.camera_add(location=(7, -9, 6), rotation=(1.15, 0.1, 0.65))
    camera = bpy.context.object
    camera.name = camera.data.name = name
    camera.data.type, camera.data.ortho_scale = kind, 9

scene.frame_set(0)
bpy.ops.export_scene.fbx(
    filepath="studio.fbx",
    bake_anim_use_all_actions=False,
    bake_anim_use_nla_strips=False,
    bake_anim_simplify_factor=0,
)
bpy.ops.export_scene.gltf(filepath="studio.glb", export_cameras=True, export_nla_strips=False)
