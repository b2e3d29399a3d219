#include "clips.h"
#include "cli/import/messages.h"
#include "curve.h"
#include "pose.h"

#include <algorithm>
#include <cmath>

namespace
{

// For each of a node's channels, the "curve node" that holds its three curves, or NULL.
using drivers = std::array<const fbx_object *, 3>;

// What one animation stack drives, and through which of its layers.
struct stack_contents {
    std::map<const fbx_object *, size_t> layer_ranks;
    std::map<const fbx_object *, drivers> nodes;
    bool has_more_layers = false;

    // The lowest layer holds the motion, and those above it corrections.
    void add(const fbx_object *node, size_t channel, const fbx_object *driver)
    {
        const fbx_object *&chosen = nodes[node][channel];
        has_more_layers |= chosen && !chosen->links.empty() && !driver->links.empty();
        if (!chosen || layer_ranks.at(driver->owner) < layer_ranks.at(chosen->owner))
            chosen = driver;
    }
};

class animated_channel
{
  public:
    animated_channel(const fbx_object *driver, const fbx_vector &rest, double ticks_per_second)
    {
        static const char *const names[] = {"d|X", "d|Y", "d|Z"};
        for (unsigned axis = 0; axis < 3; axis++) {
            const fbx_object *curve = driver ? driver->part_at(names[axis]) : nullptr;
            const fbx_record none;
            curves.emplace_back(
                curve ? *curve->record : none,
                fbx_property(driver ? *driver->record : none, names[axis], rest[axis]),
                ticks_per_second);
        }
    }

    fbx_vector at(double seconds) const
    {
        return {curves[0].at(seconds), curves[1].at(seconds), curves[2].at(seconds)};
    }

    void add_times(std::vector<double> &times) const
    {
        for (const fbx_curve &curve : curves)
            curve.add_times(times);
    }

  private:
    std::vector<fbx_curve> curves;
};

struct time_span {
    double start, stop;
};

// Euler angles, pivots and cubics do not interpolate as glTF's keys do, so keys that lie more than
// a frame apart get others between them.
std::vector<double> sample_times(std::vector<double> bends, time_span span)
{
    constexpr double per_second = 30, most_pieces = 128;
    for (double &time : bends)
        time = std::clamp(time, span.start, span.stop);
    bends.insert(bends.end(), {span.start, span.stop});
    std::sort(bends.begin(), bends.end());
    std::vector<double> times = {span.start};
    for (size_t i = 1; i < bends.size(); i++) {
        const double gap = bends[i] - bends[i - 1];
        const auto pieces = static_cast<int>(std::min(std::round(gap * per_second), most_pieces));
        for (int piece = 1; piece < pieces; piece++)
            times.push_back(bends[i - 1] + gap * piece / pieces);
        if (gap > 0) times.push_back(bends[i]);
    }
    return times;
}

// A part that never changes needs only its ends.
template <typename key, typename value>
void set_keys(key *&keys, unsigned &count, const std::vector<double> &times,
              const std::vector<fbx_pose> &poses, value fbx_pose::*part)
{
    const bool still = std::all_of(poses.begin(), poses.end(), [&](const fbx_pose &pose) {
        return pose.*part == poses[0].*part;
    });
    const size_t step = still && poses.size() > 1 ? poses.size() - 1 : 1;
    keys = new key[poses.size() / step + 1];
    for (size_t i = 0; i < poses.size(); i += step)
        keys[count++] = key(times[i] - times[0], poses[i].*part);
}

class animated_node
{
  public:
    animated_node(const fbx_object &source, const stack_contents &stack, double ticks_per_second)
        : node(source), joint(source)
    {
        const auto add = [&](const fbx_object &owner, const fbx_channels &rest, size_t channel) {
            const auto found = stack.nodes.find(&owner);
            channels.emplace_back(found == stack.nodes.end() ? nullptr : found->second[channel],
                                  rest[channel], ticks_per_second);
            channels.back().add_times(bends);
        };
        for (size_t channel = 0; channel < joint.rest.size(); channel++)
            add(node, joint.rest, channel);
        if (joint.undoes_parent_scale) add(*node.owner, fbx_joint(*node.owner).rest, FBX_SCALING);
    }

    void widen(time_span &span) const
    {
        for (const double time : bends)
            span = {std::min(span.start, time), std::max(span.stop, time)};
    }

    void sample(time_span span, aiNodeAnim &track) const
    {
        const std::vector<double> times = sample_times(bends, span);
        std::vector<fbx_pose> poses;
        poses.reserve(times.size());
        for (const double t : times)
            poses.push_back(joint.pose({channels[0].at(t), channels[1].at(t), channels[2].at(t)},
                                       channels.back().at(t)));
        track.mNodeName.Set(node.name);
        set_keys(track.mPositionKeys, track.mNumPositionKeys, times, poses, &fbx_pose::translation);
        set_keys(track.mRotationKeys, track.mNumRotationKeys, times, poses, &fbx_pose::rotation);
        set_keys(track.mScalingKeys, track.mNumScalingKeys, times, poses, &fbx_pose::scale);
    }

  private:
    const fbx_object &node;
    fbx_joint joint;
    std::vector<animated_channel> channels; // Its own, and the parent's scaling if it undoes that.
    std::vector<double> bends;
};

double ticks_per_second_of(const fbx_record &top)
{
    constexpr int64_t old_ticks = 127;
    const fbx_record &header = top.child("FBXHeaderExtension");
    const fbx_value choice = header.child("OtherFlags").child("TCDefinition").value(0);
    const bool chooses = header.child("FBXHeaderVersion").value(0).id() >= 1004;
    return chooses && !choice.bytes.empty() && choice.id() != old_ticks ? 141120000 : 46186158000;
}

std::unique_ptr<aiAnimation> read_clip(const fbx_object &stack, stack_contents &contents,
                                       double ticks_per_second)
{
    std::vector<const fbx_object *> followers;
    for (const auto &[node, channels] : contents.nodes)
        for (const fbx_object *child : node->parts("Model"))
            if (channels[FBX_SCALING] && fbx_joint(*child).undoes_parent_scale)
                followers.push_back(child);
    for (const fbx_object *follower : followers)
        contents.nodes.try_emplace(follower);

    std::vector<animated_node> nodes;
    time_span keyed = {HUGE_VAL, -HUGE_VAL};
    for (const auto &[node, channels] : contents.nodes)
        nodes.emplace_back(*node, contents, ticks_per_second).widen(keyed);
    time_span span = {fbx_property(*stack.record, "LocalStart", 0) / ticks_per_second,
                      fbx_property(*stack.record, "LocalStop", 0) / ticks_per_second};
    if (!(span.start < span.stop && std::isfinite(span.stop - span.start)))
        span = keyed.start <= keyed.stop ? keyed : time_span{0, 0};

    auto clip = std::make_unique<aiAnimation>();
    clip->mName.Set(stack.name);
    clip->mTicksPerSecond = 1;
    clip->mChannels = new aiNodeAnim *[nodes.size()];
    for (const animated_node &node : nodes)
        node.sample(span, *(clip->mChannels[clip->mNumChannels++] = new aiNodeAnim));
    if (contents.has_more_layers)
        tell(REPORT_NOTICE,
             ("the clip \"" + stack.name + "\" plays only its lowest animation layer").c_str(),
             RST_NOTICE_REMARK);
    return clip;
}

} // namespace

std::vector<std::unique_ptr<aiAnimation>> read_fbx_clips(const fbx_objects &objects)
{
    std::map<const fbx_record *, std::pair<const fbx_object *, stack_contents>> stacks;
    for (const auto &[id, node] : objects) {
        for (const fbx_object::link &link : node.links) {
            const auto *name = std::find(std::begin(fbx_channel_names), std::end(fbx_channel_names),
                                         link.property);
            const fbx_object *layer = link.part->owner, *stack = layer ? layer->owner : nullptr;
            if (!node.is("Model") || name == std::end(fbx_channel_names) || !stack ||
                !stack->is("AnimationStack"))
                continue;
            // The records lie in one array, in the file's order.
            auto &[known, contents] = stacks[stack->record];
            for (size_t i = 0; !known && i < stack->links.size(); i++)
                contents.layer_ranks.emplace(stack->links[i].part, i);
            known = stack;
            contents.add(&node, static_cast<size_t>(name - fbx_channel_names), link.part);
        }
    }
    std::vector<std::unique_ptr<aiAnimation>> clips;
    clips.reserve(stacks.size());
    const double ticks_per_second = ticks_per_second_of(*objects.at(0).record);
    for (auto &[record, stack] : stacks)
        clips.push_back(read_clip(*stack.first, stack.second, ticks_per_second));
    return clips;
}
