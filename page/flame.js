// Draws the flame graph and answers the pointer and the keys. The canvas holds only the rows in
// view, since browsers limit its height.
/* exported FlameGraph */

/** @typedef {{frame: number, x: number, y: number, width: number}} Box */

const ROW_HEIGHT = 18;
const MOST_ROWS_IN_VIEW = 26;
const ROWS_UNDER_ZOOM = 12;
const LEAST_CURSOR_WIDTH = 7;
const FEWEST_LETTERS = 4;
const LABEL_PADDING = 5;
const RANGE_EDGE_WIDTH = 3;
const LABEL_COLOUR = "#2a1608";

class FlameGraph {
  /**
   * @param {Profile} profile @param {Value} value
   * @param {(frame: number) => void} onChoose Its job is to call `show`.
   */
  constructor(profile, value, onChoose) {
    this.profile = profile;
    this.onChoose = onChoose;
    this.canvas = byId("flame", HTMLCanvasElement);
    this.viewport = byId("flame-viewport", HTMLElement);
    this.tooltip = byId("tooltip", HTMLElement);
    this.layout = new FlameLayout(value);
    this.zoomed = WHOLE;
    /** The frame that the keys move from. */
    this.cursor = WHOLE;
    /** Whether the keys, and not the pointer, were used last. */
    this.showsCursor = false;
    /** @type {string | null} */
    this.selected = null;
    /** Null with no search. @type {Matcher | null} */
    this.matches = null;
    /** What is on the canvas now. @type {Box[]} */
    this.boxes = [];
    this.listen();
    this.zoom(WHOLE);
  }

  listen() {
    this.canvas.addEventListener("click", event => {
      this.showsCursor = false;
      // The first click of a double one has zoomed, and so put another frame under the second.
      const frame = event.detail > 1 ? undefined : this.frameAt(event);
      if (frame !== undefined) this.onChoose(frame);
    });
    this.canvas.addEventListener("mousemove", event => this.hover(event));
    this.canvas.addEventListener("mouseleave", () => (this.tooltip.hidden = true));
    this.canvas.addEventListener("keydown", event => this.press(event));
    for (const type of ["focus", "blur"])
      this.canvas.addEventListener(type, () => {
        this.showsCursor = this.canvas.matches(":focus-visible");
        this.draw();
      });
    this.viewport.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.viewport);
  }

  /**
   * @param {Value} value @param {string | null} zoomedId @param {string | null} selected
   * @param {Matcher | null} matches
   */
  show(value, zoomedId, selected, matches) {
    const isNewValue = value !== this.layout.value;
    if (isNewValue) this.layout = new FlameLayout(value);
    this.selected = selected;
    this.matches = matches;
    const frame = this.layout.frameWithId(zoomedId);
    if (isNewValue || frame !== this.zoomed) this.zoom(frame);
    else this.draw();
  }

  /** @param {number} frame */
  zoom(frame) {
    const rows = this.layout.rowCount();
    const height = `${Math.min(rows, MOST_ROWS_IN_VIEW) * ROW_HEIGHT}px`;
    this.viewport.style.height = this.canvas.style.height = height;
    byId("flame-extent", HTMLElement).style.height = `${rows * ROW_HEIGHT}px`;
    byId("no-frames", HTMLElement).hidden = rows > 0;
    byId("range-legend", HTMLElement).hidden =
      !this.layout.order.some(each => this.isRangeAmongSamples(each));
    byId("reset-zoom", HTMLButtonElement).disabled = frame === WHOLE;
    this.viewport.hidden = rows === 0;
    this.zoomed = frame;
    this.tooltip.hidden = true;
    // What the frame calls is the reason to zoom, so bring that into view.
    const firstRow = this.layout.depth[frame] + ROWS_UNDER_ZOOM + 1 - MOST_ROWS_IN_VIEW;
    this.viewport.scrollTop = Math.max(this.viewport.scrollTop, firstRow * ROW_HEIGHT);
    this.moveCursor(frame);
  }

  /** @param {number} frame */
  moveCursor(frame) {
    this.cursor = frame;
    const top = this.layout.depth[frame] * ROW_HEIGHT;
    const leastScroll = top + ROW_HEIGHT - this.viewport.clientHeight;
    this.viewport.scrollTop = Math.min(top, Math.max(leastScroll, this.viewport.scrollTop));
    byId("frame", HTMLElement).replaceChildren(element("code", {}, this.label(frame)),
                                               element("span", {}, this.describe(frame)));
    this.draw();
  }

  /** The graph may be partly outside the window, or under the details. */
  scrollWindowToCursor() {
    const top = this.viewport.getBoundingClientRect().top - this.viewport.scrollTop +
                this.layout.depth[this.cursor] * ROW_HEIGHT;
    const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingBottom) || 0;
    scrollBy(0, Math.min(top, Math.max(0, top + 2 * ROW_HEIGHT + covered - innerHeight)));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const {layout, cursor} = this;
    switch (event.key) {
      case "ArrowUp": this.moveCursor(layout.parent[cursor]); break;
      case "ArrowDown": this.step(layout.widestChild(cursor), this.zoomPathBelow(cursor)); break;
      case "ArrowLeft": this.step(layout.neighbour(cursor, -1), cursor); break;
      case "ArrowRight": this.step(layout.neighbour(cursor, 1), cursor); break;
      case "Enter": case " ": this.onChoose(cursor); break;
      default: return;
    }
    event.preventDefault();
    this.showsCursor = true;
    this.scrollWindowToCursor();
    this.draw();
  }

  /** @param {number} frame @param {number} fallback For when the zoom hides the frame. */
  step(frame, fallback) {
    const {start, total} = this.layout;
    const isInView = start[frame] < start[this.zoomed] + total[this.zoomed] &&
                     start[frame] + total[frame] > start[this.zoomed];
    this.moveCursor(isInView ? frame : fallback);
  }

  /** The zoomed frame's ancestor in the row under this frame's. @param {number} frame */
  zoomPathBelow(frame) {
    const {depth, parent} = this.layout;
    let ancestor = this.zoomed;
    while (depth[ancestor] > depth[frame] + 1) ancestor = parent[ancestor];
    return ancestor;
  }

  /** @param {MouseEvent} event */
  frameAt({offsetX, offsetY}) {
    return this.boxes.find(({x, y, width}) =>
      offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + ROW_HEIGHT)?.frame;
  }

  /** @param {MouseEvent} event */
  hover(event) {
    const {tooltip} = this;
    const frame = this.frameAt(event);
    tooltip.hidden = frame === undefined;
    this.canvas.style.cursor = frame === undefined ? "" : "pointer";
    if (frame === undefined) return;
    tooltip.replaceChildren(element("code", {}, this.label(frame)),
                            element("p", {class: "muted"}, this.describe(frame)));
    // Measured at the left edge, where the window does not squeeze it.
    tooltip.style.left = "0";
    const gap = 16;
    const left = Math.min(event.clientX + gap, innerWidth - tooltip.offsetWidth - 2 * gap);
    const fitsBelow = event.clientY + gap + tooltip.offsetHeight < innerHeight;
    tooltip.style.left = `${Math.max(0, left)}px`;
    tooltip.style.top = `${event.clientY + (fitsBelow ? gap : -gap - tooltip.offsetHeight)}px`;
  }

  /** @param {number} frame */
  label(frame) {
    return this.layout.node(frame).name;
  }

  /** @param {number} frame */
  describe(frame) {
    return describeFrame(this.profile, this.layout, frame);
  }

  /** @param {number} frame */
  isRangeAmongSamples(frame) {
    return Boolean(this.layout.value.isSampled) && this.layout.node(frame).range != null;
  }

  /** @param {number} frame */
  isSelected(frame) {
    const {name, functionName} = this.layout.node(frame);
    return frame !== WHOLE && (name === this.selected || functionName === this.selected);
  }

  /** @param {number} width @param {number} height */
  boxesInView(width, height) {
    const {order, depth, start, total} = this.layout;
    const scale = width / total[this.zoomed];
    const scrolled = this.viewport.scrollTop;
    const boxes = [];
    let cursor;
    for (const frame of order) {
      const y = depth[frame] * ROW_HEIGHT - scrolled;
      if (y >= height) break;
      if (y <= -ROW_HEIGHT) continue;
      const offset = start[frame] - start[this.zoomed];
      // Whole pixels keep edges sharp, and leave at most one frame to each pixel of a row.
      const x = Math.max(0, Math.round(offset * scale));
      const right = Math.min(width, Math.round((offset + total[frame]) * scale));
      if (this.showsCursor && frame === this.cursor)
        cursor = widened({frame, x, y, width: right - x}, width);
      else if (right > x) boxes.push({frame, x, y, width: right - x});
    }
    return cursor ? [...boxes, cursor] : boxes;
  }

  /** Redder for a function or range with more of the value to itself. @param {number} frame */
  heatColour(frame) {
    const heat = Math.sqrt(this.layout.ownOfName(frame) / (this.layout.largestOwn || 1));
    return `hsl(${44 - 38 * heat} 94% ${76 - 12 * heat}%)`;
  }

  draw() {
    const {canvas, layout, matches} = this;
    const {clientWidth: width, clientHeight: height} = canvas;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const context = canvas.getContext("2d");
    if (!context) return;
    const style = getComputedStyle(canvas);
    const [dimmed, match, text, rangeFill, rangeEdge] =
      ["--dimmed", "--match", "--text", "--range", "--range-edge"]
        .map(name => style.getPropertyValue(name));
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `${style.fontSize} ${style.fontFamily}`;
    context.textBaseline = "middle";
    context.strokeStyle = text;
    context.lineWidth = 1.5;
    const letterWidth = context.measureText("m").width;

    this.boxes = this.boxesInView(width, height);
    const names = new NameShortener(
      this.boxes.filter(box => lettersIn(box, letterWidth) >= FEWEST_LETTERS)
        .map(box => this.label(box.frame)));
    for (const box of this.boxes) {
      const {frame} = box;
      const isRange = this.isRangeAmongSamples(frame);
      const isAboveZoom = layout.depth[frame] < layout.depth[this.zoomed];
      const isDimmed = frame === WHOLE || this.label(frame) === NOT_SHOWN ||
                       (matches ? !layout.isMatch(frame, matches) : isAboveZoom);
      const isOutlined =
        this.showsCursor ? frame === this.cursor : this.isSelected(frame) && box.width > 4;
      context.fillStyle =
        isDimmed ? dimmed : matches ? match : isRange ? rangeFill : this.heatColour(frame);
      drawBox(context, box, isOutlined);
      // The edge still tells a range apart when a search or a zoom has taken its colour.
      context.fillStyle = rangeEdge;
      if (isRange)
        context.fillRect(box.x, box.y, Math.min(RANGE_EDGE_WIDTH, box.width), ROW_HEIGHT - 1);
      context.fillStyle = isDimmed ? text : LABEL_COLOUR;
      const letters = lettersIn(box, letterWidth);
      if (letters < FEWEST_LETTERS) continue;
      context.fillText(names.shorten(this.label(frame), letters), box.x + LABEL_PADDING,
                       box.y + ROW_HEIGHT / 2, box.width - 2 * LABEL_PADDING);
    }
  }
}

/** @param {CanvasRenderingContext2D} context @param {Box} box @param {boolean} isOutlined */
function drawBox(context, {x, y, width}, isOutlined) {
  const inked = width > 2 ? width - 1 : width;
  context.beginPath();
  context.roundRect(x, y, inked, ROW_HEIGHT - 1, width > 6 ? 3 : 0);
  context.fill();
  if (!isOutlined) return;
  context.beginPath();
  context.roundRect(x + 0.75, y + 0.75, inked - 1.5, ROW_HEIGHT - 2.5, 2);
  context.stroke();
}

/** @param {Box} box @param {number} letterWidth */
function lettersIn({width}, letterWidth) {
  return Math.floor((width - 2 * LABEL_PADDING) / letterWidth);
}

/** The cursor must show even on a frame with less than a pixel.
 * @param {Box} box @param {number} canvasWidth */
function widened(box, canvasWidth) {
  const width = Math.max(box.width, LEAST_CURSOR_WIDTH);
  return {...box, x: Math.min(box.x, canvasWidth - width), width};
}
