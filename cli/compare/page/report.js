"use strict";

const MAX_SCALE = 64; // Of the screen's pixels to one of a picture's.
const MAX_MARKS = 100;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const variable = (element, name) => Number(element.style.getPropertyValue(`--${name}`));
const copyOf = id => document.getElementById(id).content.firstElementChild.cloneNode(true);

function create(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function setVariables(element, values) {
  for (const [name, value] of Object.entries(values)) element.style.setProperty(`--${name}`, value);
  return element;
}

// ---- Pixels -----------------------------------------------------------------------------------

// A canvas would round translucent colours, and some browsers add noise to it. Every picture here
// was written by rastrum: RGBA, in one chunk, with each byte less the one a pixel to its left.
async function decode(img) {
  const text = atob(img.src.slice(img.src.indexOf(",") + 1));
  const file = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) file[i] = text.charCodeAt(i);
  const header = new DataView(file.buffer);
  const width = header.getUint32(16), height = header.getUint32(20), stride = 1 + 4 * width;
  const packed = new Blob([file.subarray(41, 41 + header.getUint32(33))]).stream();
  const inflated = new Response(packed.pipeThrough(new DecompressionStream("deflate")));
  const rows = new Uint8Array(await inflated.arrayBuffer());
  for (let row = 0; row < rows.length; row += stride)
    for (let i = row + 5; i < row + stride; i++) rows[i] += rows[i - 4];
  const place = (x, y) => y * stride + 1 + 4 * x;
  return {
    width,
    height,
    at: (x, y) => (x < width && y < height ? [...rows.subarray(place(x, y), place(x + 1, y))] : null),
    // In the difference, whose other pixels are pale grey.
    isRed: (x, y) => rows[place(x, y) + 1] === 0,
  };
}

// Boxes around the red pixels, from the top down, each with its first pixel as `start`.
// Those in neighbouring cells of a grid share one.
function findRegions(difference, cell) {
  const columns = Math.ceil(difference.width / cell) + 1; // A spare one keeps rows apart.
  const cells = new Map();
  for (let y = 0; y < difference.height; y++) {
    for (let x = 0; x < difference.width; x++) {
      if (!difference.isRed(x, y)) continue;
      const key = Math.floor(y / cell) * columns + Math.floor(x / cell);
      if (!cells.has(key)) cells.set(key, { left: x, top: y, right: x, bottom: y, start: { x, y } });
      include(cells.get(key), x, y);
    }
  }
  const regions = [];
  for (const [first, box] of cells) {
    cells.delete(first);
    for (const waiting = [first]; waiting.length > 0; ) {
      const key = waiting.pop();
      for (const row of [key - columns, key, key + columns]) {
        for (const neighbour of [row - 1, row, row + 1]) {
          const other = cells.get(neighbour);
          if (!cells.delete(neighbour)) continue;
          include(box, other.left, other.top);
          include(box, other.right, other.bottom);
          waiting.push(neighbour);
        }
      }
    }
    const { left: x, top: y, start } = box;
    regions.push({ box: { x, y, width: box.right - x + 1, height: box.bottom - y + 1 }, start });
  }
  return regions.length > MAX_MARKS ? findRegions(difference, 2 * cell) : regions;
}

function include(box, x, y) {
  box.left = Math.min(box.left, x);
  box.top = Math.min(box.top, y);
  box.right = Math.max(box.right, x);
  box.bottom = Math.max(box.bottom, y);
}

// ---- One pair's pictures ----------------------------------------------------------------------

class Viewer {
  constructor(section) {
    this.section = section;
    this.pictures = section.querySelector(".pictures");
    this.frames = all(section, ".frame");
    this.across = variable(this.pictures, "across");
    this.down = variable(this.pictures, "down");
    this.view = { zoom: 1, left: 0, top: 0 };
    this.fittedScale = 1;
    this.regions = null;
    this.region = -1;
    this.decoded = new Map();
    this.tools = copyOf("tools");
    this.readout = copyOf("readout");
    this.pictures.before(this.tools);
    this.pictures.after(this.readout);
    this.next = this.tools.querySelector(".next");
    this.next.hidden = !section.querySelector(".difference");
    this.listen();
  }

  listen() {
    const zoomMiddle = factor => this.zoomAbout({ u: 0.5, v: 0.5 }, factor);
    this.next.onclick = async () => {
      await this.markRegions();
      this.zoomToRegion((this.region + 1) % this.regions.length);
    };
    this.tools.querySelector(".in").onclick = () => zoomMiddle(2);
    this.tools.querySelector(".out").onclick = () => zoomMiddle(0.5);
    this.tools.querySelector(".fit").onclick = () => zoomMiddle(0);
    const divider = this.tools.querySelector(".divider");
    divider.oninput = () => setVariables(this.pictures, { split: `${divider.value}%` });

    for (const frame of this.frames) {
      let held = null;
      const spotOf = ({ clientX, clientY }) => {
        const box = frame.getBoundingClientRect();
        return { u: (clientX - box.left) / box.width, v: (clientY - box.top) / box.height };
      };
      frame.onpointerdown = event => {
        if (event.button !== 0) return;
        held = this.placeOf(spotOf(event));
        frame.setPointerCapture(event.pointerId);
        this.read(held);
      };
      frame.onlostpointercapture = () => (held = null);
      frame.onpointermove = event => {
        if (held) this.show(held, spotOf(event), this.view.zoom);
        // With nothing to pan, a drag moves the divider.
        if (held && this.view.zoom === 1 && divider.offsetParent) {
          divider.value = 100 * spotOf(event).u;
          divider.oninput();
        }
        this.read(this.placeOf(spotOf(event)));
      };
      frame.ondblclick = event => this.zoomAbout(spotOf(event), 4);
      // A touchpad's pinch comes as this too. The plain wheel is left to the page.
      frame.onwheel = event => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoomAbout(spotOf(event), 2 ** clamp(-event.deltaY / 100, -1, 1));
      };
    }
    new ResizeObserver(([{ contentRect }]) => {
      this.fittedScale = contentRect.width / this.across;
      this.showScale();
    }).observe(this.frames[0]);
  }

  // A spot is a share of a frame's width and height, and a place is in a picture's pixels.
  placeOf({ u, v }) {
    const { zoom, left, top } = this.view;
    return { x: left + (u * this.across) / zoom, y: top + (v * this.down) / zoom };
  }

  show({ x, y }, { u, v }, wanted) {
    const zoom = Math.max(Math.min(wanted, MAX_SCALE / this.fittedScale), 1);
    const width = this.across / zoom, height = this.down / zoom;
    const left = clamp(x - u * width, 0, this.across - width);
    const top = clamp(y - v * height, 0, this.down - height);
    this.view = { zoom, left, top };
    setVariables(this.pictures, this.view).classList.toggle("zoomed", zoom > 1);
    this.showScale();
  }

  showScale() {
    const scale = this.fittedScale * this.view.zoom;
    this.pictures.classList.toggle("sharp", scale * devicePixelRatio >= 1);
    this.tools.querySelector(".scale").textContent = `${Math.round(100 * scale)}%`;
  }

  zoomAbout(spot, factor) {
    this.show(this.placeOf(spot), spot, this.view.zoom * factor);
  }

  zoomToRegion(index) {
    const { x, y, width, height } = this.regions[index].box;
    const zoom = Math.min(this.across / (1.25 * width + 8), this.down / (1.25 * height + 8));
    this.show({ x: x + width / 2, y: y + height / 2 }, { u: 0.5, v: 0.5 }, zoom);
    this.region = index;
    if (this.regions.length > 1)
      this.next.textContent = `Next change (${index + 1} of ${this.regions.length})`;
    this.read(this.regions[index].start);
  }

  pixelsOf(role) {
    const img = this.section.querySelector(`.${role} img`);
    if (img && !this.decoded.has(role)) this.decoded.set(role, decode(img));
    return this.decoded.get(role);
  }

  async markRegions() {
    const difference = this.regions ? null : await this.pixelsOf("difference");
    if (!difference || this.regions) return;
    this.regions = findRegions(difference, Math.ceil(Math.max(this.across, this.down) / 64));
    for (const frame of this.frames)
      frame.append(...this.regions.map(({ box }) => setVariables(create("div", "mark"), box)));
    if (this.regions.length > 1) this.next.textContent = `Zoom to ${this.regions.length} changes`;
  }

  async read(place) {
    this.wanted = place;
    const roles = ["expected", "actual", "difference"];
    const [expected, actual, difference] = await Promise.all(roles.map(role => this.pixelsOf(role)));
    if (this.wanted !== place) return;
    const x = clamp(Math.floor(place.x), 0, this.across - 1);
    const y = clamp(Math.floor(place.y), 0, this.down - 1);
    const before = expected?.at(x, y), after = actual?.at(x, y);
    const hidden = difference?.at(x, y) && difference.isRed(x, y) && `${before}` === `${after}`;
    this.readout.replaceChildren(
      create("span", "place", `x ${x}, y ${y}`, hidden ? ": differs within one level" : ""),
      ...(expected ? [describe("expected", before, after)] : []),
      ...(actual ? [describe("actual", after, before)] : []),
    );
    for (const frame of this.frames) {
      const cursor = frame.querySelector(".cursor") ?? frame.appendChild(create("div", "cursor"));
      setVariables(cursor, { x, y, width: 1, height: 1 });
    }
  }
}

function describe(role, color, other) {
  if (!color) return create("span", "", `${role} none`);
  const swatch = create("i", "");
  swatch.style.background = `rgb(${color.slice(0, 3).join(" ")} / ${color[3] / 255})`;
  const channels = color.map((value, i) =>
    other && other[i] !== value ? create("b", "", ` ${value}`) : ` ${value}`,
  );
  return create("span", "", swatch, ` ${role}`, ...channels);
}

// ---- The page ---------------------------------------------------------------------------------

// Only pairs near the screen keep their pixels.
function startViewers() {
  const viewers = new Map();
  const observer = new IntersectionObserver(entries => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) viewers.get(target).markRegions();
      else viewers.get(target).decoded.clear();
    }
  }, { rootMargin: "50%" });
  for (const { parentNode: section } of all(document, ".pictures")) {
    viewers.set(section, new Viewer(section));
    observer.observe(section);
  }
}

function startList() {
  const sections = all(document, "section"), filter = document.getElementById("filter");
  const items = all(document, "#list li");
  if (!filter) return;
  const texts = items.map(item => all(item, ".verdict, a").map(part => part.textContent.toLowerCase()));
  filter.oninput = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    items.forEach((item, i) => {
      item.hidden = sections[i].hidden = !words.every(word => texts[i].some(t => t.includes(word)));
    });
    const shown = items.filter(item => !item.hidden).length;
    document.getElementById("shown").textContent = filter.value ? `${shown} of ${items.length}` : "";
  };
  // The pair in sight stays there, though those above it change their height.
  for (const choice of document.getElementsByName("view")) {
    choice.oninput = () => {
      const bar = document.querySelector("header").getBoundingClientRect().bottom;
      const seen = sections.find(each => each.getBoundingClientRect().bottom > bar + innerHeight / 8);
      const top = seen?.getBoundingClientRect().top;
      document.body.className = choice.value;
      if (seen) scrollBy(0, seen.getBoundingClientRect().top - Math.max(top, bar));
    };
  }
}

function startCommands() {
  for (const code of all(document, ".command code")) {
    const button = create("button", "copy", "Copy");
    code.before(button);
    button.onclick = async () => {
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        // A page that comes over plain HTTP has no clipboard, but may copy what is selected.
        getSelection().selectAllChildren(code);
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 2000);
    };
  }
}

startCommands();
startList();
startViewers();
