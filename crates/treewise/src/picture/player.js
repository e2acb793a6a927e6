// Plays a film: the steps of an explanation, already drawn. See film.rs for its form.

/**
 * @typedef {{kind: "drawing" | "table" | "sequence" | "bars", area: [number, number, number, number],
 *   legible: number, head: string}} View
 * @typedef {{panel: number, title?: string, view?: View, length: number, set: number[]}} Update
 * @typedef {{caption: string, line: number | null, cost: number[], panels: number, updates: Update[]}} Frame
 * @typedef {{title: string, pseudocode: string[], counters: string[], legend: [string, string][], summary: string[],
 *   answer: string[], notes: string[], sprites: string[], frames: Frame[]}} Film
 * @typedef {{title: string, view: View, slots: number[]}} PanelState
 */

/** The result is shown whole down to this scale, except on a phone. */
const OVERVIEW_SCALE = 0.5;
const NARROW = 520;
/** A drawing that would fit only below its legible scale is panned at this one. */
const PANNED_SCALE = 0.9;
const LARGEST_FIT = 2.6;
const PADDING = 10;
/** More drawings than this stand in rows at their own size. */
const MOST_FITTED = 3;
const HOLDERS = { drawing: ".tw-drawings", table: ".tw-tables", bars: ".tw-tables", sequence: ".tw-strips" };
const SPEEDS = [0.5, 1, 2, 4, 8, 16, 64];

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7z",
  back: "M15 5l-7 7 7 7",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7z",
  in: "M12 6v12M6 12h12",
  out: "M6 12h12",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

/** @param {keyof typeof ICONS} name @param {string} label */
function iconButton(name, label) {
  return `<button type="button" name="${name}" title="${label}" aria-label="${label}"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg></button>`;
}

const SKELETON = `
<div class="tw-layout">
  <h2 class="tw-title"></h2>
  <div class="tw-stage">
    <div class="tw-figures"><div class="tw-drawings"></div><div class="tw-tables"></div></div>
    <div class="tw-strips"></div>
  </div>
  <div class="tw-side" tabindex="0" role="group" aria-label="Method and cost">
    <section class="tw-result"><h3>Answer</h3><pre class="tw-answer"></pre></section>
    <section class="tw-method"><h3>Method</h3><ol class="tw-code"></ol></section>
    <section class="tw-counters"><h3>Cost so far</h3><dl class="tw-cost"></dl></section>
    <section class="tw-key"><h3>Key</h3><ul class="tw-legend"></ul></section>
    <div class="tw-notes"></div>
  </div>
  <p class="tw-caption" aria-live="polite" tabindex="0"></p>
  <div class="tw-controls" role="group" aria-label="Steps">
    ${iconButton("first", "First step (Home)")}${iconButton("back", "Previous step (left arrow)")}
    ${iconButton("play", "Play (space)")}
    ${iconButton("next", "Next step (right arrow)")}${iconButton("last", "Result (End)")}
    <input type="range" min="0" value="0" aria-label="Step">
    <span class="tw-place"></span>
    <select aria-label="Steps a second" title="Steps a second">
      ${SPEEDS.map((speed) => `<option value="${speed}"${speed === 1 ? " selected" : ""}>${speed}×</option>`).join("")}
    </select>
  </div>
</div>`;

/**
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} parent @param {string} selector @returns {T}
 */
function part(parent, selector) {
  return /** @type {T} */ (parent.querySelector(selector));
}

/** @param {string} tag @param {string} text */
function textElement(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * Whether drawings of these areas come out larger in a row or in a column, and the share of each.
 * @param {View["area"][]} areas @param {number} width @param {number} height
 */
function bestFlow(areas, width, height) {
  const plan = (/** @type {"row" | "column"} */ flow) => {
    const wishes = areas.map((area) => (flow === "row" ? clamp(area[2], 260, 640) : clamp(area[3], 200, 380)));
    const total = wishes.reduce((sum, wish) => sum + wish, 0);
    const shares = wishes.map((wish) => wish / total);
    const scales = areas.map((area, index) => {
      const [across, down] = flow === "row" ? [shares[index] ?? 0, 1] : [1, shares[index] ?? 0];
      // One that must be panned anyway gains little from more room.
      return clamp(Math.min((width * across) / area[2], (height * down) / area[3]), 0.45, 1.3);
    });
    return { flow, shares, merit: scales.reduce((product, scale) => product * scale, 1) };
  };
  const [row, column] = [plan("row"), plan("column")];
  return column.merit > row.merit || (width < NARROW && height > width * 0.7) ? column : row;
}

/** One figure on the page. It keeps an element for each slot, and swaps those that change. */
class Panel {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.element = document.createElement("figure");
    this.element.className = `tw-panel tw-${view.kind}`;
    this.element.dataset.legible = String(view.legible);
    const content = {
      drawing: `<svg class="tw-slots" role="img" viewBox="${view.area.join(" ")}"></svg>`,
      table: `<table><thead><tr>${view.head}</tr></thead><tbody class="tw-slots"></tbody></table>`,
      bars: `<table><tbody class="tw-slots"></tbody></table>`,
      sequence: `<ol class="tw-slots"></ol>`,
    }[view.kind];
    this.element.innerHTML = `<figcaption></figcaption><div class="tw-view" tabindex="0" role="group">${content}</div>`;
    this.viewport = part(this.element, ".tw-view");
    this.holder = part(this.element, ".tw-slots");
    /** @type {{sprite: number, node: ChildNode}[]} */
    this.slots = [];
    this.scale = 1;
    this.isNew = true;
    /** @type {string | null} */
    this.title = null;
    /** The scale that the reader chose, if any. @type {number | null} */
    this.zoom = null;
    /** @type {Element | null} */
    this.focus = null;
    if (view.kind === "drawing") this.allowPanAndZoom();
  }

  /** @param {string} title */
  setTitle(title) {
    if (title === this.title) return;
    this.title = title;
    part(this.element, "figcaption").textContent = title;
    this.viewport.ariaLabel = title || "Picture";
    if (this.view.kind === "drawing") this.holder.ariaLabel = title || "Picture of this step";
  }

  /** @param {number[]} slots @param {string[]} sprites */
  fill(slots, sprites) {
    this.focus?.classList.remove("tw-focus");
    this.focus = null;
    for (const { node } of this.slots.splice(slots.length)) node.remove();
    const stale = [...slots.keys()].filter((slot) => this.slots[slot]?.sprite !== slots[slot]);
    const parser = /** @type {Element} */ (this.holder.cloneNode());
    parser.innerHTML = stale.map((slot) => sprites[slots[slot] ?? 0] || "<!---->").join("");
    const nodes = [...parser.childNodes];
    for (const [index, slot] of stale.entries()) {
      const node = /** @type {ChildNode} */ (nodes[index]);
      const old = this.slots[slot];
      if (old) old.node.replaceWith(node);
      else this.holder.append(node);
      this.slots[slot] = { sprite: slots[slot] ?? 0, node };
    }
  }

  /** Finds what the step is about. @param {number[]} set The slots and sprites that it set. */
  findFocus(set) {
    const changed = set.filter((_, index) => index % 2 === 0).sort((a, b) => a - b);
    const elements = changed.map((slot) => this.slots[slot]?.node).filter((node) => node instanceof Element);
    const active = [...this.holder.querySelectorAll(".tw-active")];
    const fresh = active.findLast((one) => elements.some((element) => element.contains(one)));
    // A node tells more than the middle of a long edge.
    const node = active.findLast((one) => one.querySelector("rect"));
    const focus = node ?? fresh ?? active.at(-1) ?? elements.at(-1) ?? null;
    // A row is read from its start.
    const row = focus?.closest(".tw-slots tr");
    this.focus = row ? (row.querySelector(".tw-active") ?? row.firstElementChild) : focus;
    this.focus?.classList.add("tw-focus");
  }

  /** The scale at which all of a drawing is in view. */
  fittingScale() {
    const [, , width, height] = this.view.area;
    const { offsetWidth } = this.element;
    const offsetHeight = this.element.offsetHeight - part(this.element, "figcaption").offsetHeight - 1;
    return Math.min((offsetWidth - 2 * PADDING) / width, (offsetHeight - 2 * PADDING) / height, LARGEST_FIT);
  }

  /** @param {boolean} fitted Whether a drawing grows and shrinks with its room. @param {number} least */
  resize(fitted, least = 1) {
    const fitting = fitted ? this.fittingScale() : 1;
    this.scale = this.zoom ?? (fitting < Math.min(least, this.view.legible) ? PANNED_SCALE : fitting);
    const [, , width, height] = this.view.area;
    this.holder.style.width = `${Math.floor(width * this.scale)}px`;
    this.holder.style.height = `${Math.floor(height * this.scale)}px`;
    this.element.classList.toggle("tw-panned", this.scale > fitting);
  }

  /** Scrolls to what the step is about, unless that is well in view. */
  follow() {
    if (this.isNew && this.view.kind === "drawing") {
      this.viewport.scrollLeft = (this.viewport.scrollWidth - this.viewport.clientWidth) / 2;
    }
    this.isNew = false;
    if (!this.focus) return;
    const [item, room] = [this.focus.getBoundingClientRect(), this.viewport.getBoundingClientRect()];
    const margin = Math.min(36, room.height / 5);
    if (item.left < room.left + margin || item.right > room.right - margin) {
      this.viewport.scrollLeft += (item.left + item.right - room.left - room.right) / 2;
    }
    if (item.top < room.top + margin || item.bottom > room.bottom - margin) {
      this.viewport.scrollTop += (item.top + item.bottom - room.top - room.bottom) / 2;
    }
  }

  /** Zooms about a point of the window, by default the middle of the view. @param {number} scale @param {{x: number, y: number}} [at] */
  zoomTo(scale, at) {
    const room = this.viewport.getBoundingClientRect();
    const { x, y } = at ?? { x: room.x + room.width / 2, y: room.y + room.height / 2 };
    const before = this.holder.getBoundingClientRect();
    this.zoom = clamp(scale, Math.min(this.fittingScale(), 0.5), 6);
    this.resize(true);
    const after = this.holder.getBoundingClientRect();
    this.viewport.scrollLeft += after.x + ((x - before.x) * after.width) / before.width - x;
    this.viewport.scrollTop += after.y + ((y - before.y) * after.height) / before.height - y;
  }

  allowPanAndZoom() {
    const { viewport, element } = this;
    const buttons = iconButton("out", "Zoom out") + iconButton("in", "Zoom in") + iconButton("fit", "Show all");
    element.insertAdjacentHTML("beforeend", `<div class="tw-zoom">${buttons}</div>`);
    part(element, "[name=out]").onclick = () => this.zoomTo(this.scale / 1.3);
    part(element, "[name=in]").onclick = () => this.zoomTo(this.scale * 1.3);
    part(element, "[name=fit]").onclick = () => this.zoomTo(this.fittingScale());
    viewport.onpointermove = (event) => {
      if (event.pointerType === "mouse" && event.buttons === 1 && event.target !== viewport) {
        viewport.scrollBy(-event.movementX, -event.movementY);
      }
    };
    const onWheel = (/** @type {WheelEvent} */ event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomTo(this.scale * Math.exp(-clamp(event.deltaY, -25, 25) / 100), { x: event.clientX, y: event.clientY });
    };
    let span = 0;
    const onTouch = (/** @type {TouchEvent} */ event) => {
      const [a, b] = event.touches;
      if (!a || !b) return;
      const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      const middle = { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
      if (event.type === "touchmove" && span > 0) this.zoomTo((this.scale * now) / span, middle);
      span = now;
    };
    viewport.addEventListener("wheel", onWheel, { passive: false });
    viewport.addEventListener("touchstart", onTouch, { passive: true });
    viewport.addEventListener("touchmove", onTouch, { passive: true });
  }
}

/** The picture, data structures, pseudocode, caption and controls, filling `root`. */
export class Player {
  /** @param {HTMLElement} root @param {EventTarget} keys Where it listens for keys. */
  constructor(root, keys) {
    this.root = root;
    root.classList.add("treewise-player");
    root.innerHTML = SKELETON;
    /** @type {Film | null} */
    this.film = null;
    /** The frame shown, from 0. The last is the result. */
    this.step = 0;
    /** Told each step that is shown. @type {(step: number) => void} */
    this.onstep = () => {};
    /** The figures after `this.replayed` frames. @type {PanelState[]} */
    this.states = [];
    this.replayed = 0;
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {number | undefined} */
    this.timer = undefined;
    /** @type {HTMLInputElement} */
    this.slider = part(root, "input");
    /** @type {HTMLSelectElement} */
    this.speed = part(root, "select");

    part(root, "[name=first]").onclick = () => this.go(0);
    part(root, "[name=back]").onclick = () => this.go(this.step - 1);
    part(root, "[name=play]").onclick = () => this.toggle();
    part(root, "[name=next]").onclick = () => this.go(this.step + 1);
    part(root, "[name=last]").onclick = () => this.go(this.last);
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    this.speed.onchange = () => this.timer !== undefined && this.play();
    for (const type of ["keydown", "keyup"]) {
      keys.addEventListener(type, (event) => this.onKey(/** @type {KeyboardEvent} */ (event)));
    }
    const onResize = () => {
      this.arrange();
      for (const panel of this.panels) panel.follow();
    };
    new ResizeObserver(onResize).observe(part(root, ".tw-figures"));
  }

  get last() {
    return (this.film?.frames.length ?? 1) - 1;
  }

  /** @param {Film} film @param {number} step */
  load(film, step) {
    const { root } = this;
    this.film = film;
    this.states = [];
    this.replayed = 0;
    for (const panel of this.panels.splice(0)) panel.element.remove();
    /** @param {string} selector @param {Node[]} children */
    const fill = (selector, children) => {
      const holder = part(root, selector);
      holder.replaceChildren(...children);
      (holder.closest(".tw-side section") ?? holder).toggleAttribute("hidden", children.length === 0);
    };
    const keys = film.legend.map(([swatch, meaning]) => {
      const entry = textElement("li", meaning);
      entry.insertAdjacentHTML("afterbegin", `<svg viewBox="-2 0 28 22" aria-hidden="true">${swatch}</svg>`);
      return entry;
    });
    const lines = film.pseudocode.map((line) => {
      const entry = textElement("li", line.trimStart());
      entry.style.setProperty("--indent", `${line.length - line.trimStart().length}ch`);
      return entry;
    });
    const counters = film.counters.flatMap((name) => [textElement("dt", name), textElement("dd", "")]);
    const notes = film.notes.map((note) => textElement("p", note));
    part(root, ".tw-title").textContent = film.title;
    fill(".tw-legend", keys);
    fill(".tw-code", lines);
    fill(".tw-cost", counters);
    fill(".tw-notes", notes);
    fill(".tw-answer", film.answer.length > 0 ? [new Text(film.answer.join("\n"))] : []);
    this.slider.max = String(this.last);
    part(root, ".tw-controls").hidden = this.last === 0;
    this.go(step);
  }

  /** Stops playing, and shows `step`. @param {number} step */
  go(step) {
    this.pause();
    this.show(step);
  }

  /** @param {number} wanted */
  show(wanted) {
    const { film, root, last } = this;
    const step = clamp(Math.trunc(wanted) || 0, 0, last);
    const frame = film?.frames[step];
    if (!film || !frame) return;
    this.step = step;
    this.replay(film.frames, step);
    root.classList.toggle("tw-ended", step === last);
    part(root, ".tw-caption").textContent = step < last ? frame.caption : film.summary.join("\n") || "The result.";
    const place = step < last ? `Step ${step + 1} of ${last}` : "Result";
    part(root, ".tw-place").textContent = place;
    this.slider.value = String(step);
    this.slider.ariaValueText = place;
    this.slider.style.setProperty("--done", `${(100 * step) / Math.max(last, 1)}%`);
    part(root, ".tw-counters h3").textContent = step < last ? "Cost so far" : "Cost";
    for (const [index, line] of root.querySelectorAll(".tw-code li").entries()) {
      line.ariaCurrent = index + 1 === frame.line ? "step" : null;
    }
    for (const [index, counter] of root.querySelectorAll(".tw-cost dd").entries()) {
      counter.textContent = (frame.cost[index] ?? 0).toLocaleString("en");
    }
    // Sized first and filled second, so that the browser lays a new drawing out only once.
    this.makePanels();
    this.arrange();
    for (const [index, panel] of this.panels.entries()) {
      const update = frame.updates.find((one) => one.panel === index);
      panel.fill(this.states[index]?.slots ?? [], film.sprites);
      if (step < last) panel.findFocus(update?.view ? [] : (update?.set ?? []));
    }
    for (const panel of this.panels) panel.follow();
    this.onstep(step);
  }

  /** Brings `this.states` to the end of `step`. @param {Frame[]} frames @param {number} step */
  replay(frames, step) {
    if (step + 1 < this.replayed) this.replayed = 0;
    for (const { panels, updates } of frames.slice(this.replayed, step + 1)) {
      this.states.length = panels;
      for (const { panel, title, view, length, set } of updates) {
        if (view) this.states[panel] = { title: "", view, slots: [] };
        const state = this.states[panel];
        if (!state) continue;
        state.title = title ?? state.title;
        while (state.slots.length < length) state.slots.push(0);
        state.slots.length = length;
        for (let at = 0; at < set.length; at += 2) state.slots[set[at] ?? 0] = set[at + 1] ?? 0;
      }
    }
    this.replayed = step + 1;
  }

  /** Gives each of `this.states` a panel, keeping those that show the same figure. */
  makePanels() {
    const { panels, states, root } = this;
    const isKept = (/** @type {Panel} */ panel, /** @type {number} */ index) =>
      JSON.stringify(panel.view) === JSON.stringify(states[index]?.view);
    const firstNew = panels.findIndex((panel, index) => !isKept(panel, index));
    if (firstNew >= 0) for (const panel of panels.splice(firstNew)) panel.element.remove();
    for (const [index, state] of states.entries()) {
      let panel = panels[index];
      if (!panel) {
        panel = new Panel(state.view);
        panels.push(panel);
        part(root, HOLDERS[state.view.kind]).append(panel.element);
      }
      panel.setTitle(state.title);
    }
  }

  /** Sets the figures side by side or one above the other, whichever shows the drawings larger. */
  arrange() {
    const { root, panels } = this;
    const [figures, pictures] = [part(root, ".tw-figures"), part(root, ".tw-drawings")];
    const drawings = panels.filter(({ view }) => view.kind === "drawing");
    const tables = panels.filter(({ view }) => view.kind === "table" || view.kind === "bars");
    part(root, ".tw-stage").classList.toggle("tw-bare", drawings.length + tables.length === 0);
    part(root, ".tw-tables").classList.toggle("tw-several", tables.length > 1);
    const [width, height] = [figures.offsetWidth, figures.offsetHeight];
    const fitted = drawings.length <= MOST_FITTED;
    const areas = drawings.map(({ view }) => view.area);
    const em = Number.parseFloat(getComputedStyle(root).fontSize);
    const tableWidth = (Math.max(0, ...tables.map(({ view }) => view.area[2] + 12)) * em) / 15;
    const besideTables = bestFlow(areas, width - tableWidth, height);
    const aboveTables = bestFlow(areas, width, tables.length > 0 ? height * 0.6 : height);
    const isBeside = fitted && tableWidth < width * 0.55 && besideTables.merit * 1.25 >= aboveTables.merit;
    const { flow, shares } = isBeside ? besideTables : aboveTables;
    figures.dataset.flow = fitted ? (isBeside && drawings.length > 0 ? "row" : "column") : "wrap";
    figures.style.setProperty("--tables", `${tableWidth}px`);
    pictures.dataset.flow = fitted ? flow : "wrap";
    for (const [index, { element }] of drawings.entries()) {
      element.style.flexGrow = fitted ? String(100 * (shares[index] ?? 0)) : "";
    }
    const isOverview = this.step === this.last && width >= NARROW;
    for (const drawing of drawings) drawing.resize(fitted, isOverview ? OVERVIEW_SCALE : 1);
  }

  toggle() {
    if (this.timer !== undefined) return this.pause();
    this.show(this.step === this.last ? 0 : this.step + 1);
    if (this.step < this.last) this.play();
  }

  play() {
    window.clearInterval(this.timer);
    const advance = () => (this.step + 1 < this.last ? this.show(this.step + 1) : this.go(this.last));
    this.timer = window.setInterval(advance, 1000 / Number(this.speed.value));
    this.showPlaying(true);
  }

  pause() {
    window.clearInterval(this.timer);
    this.timer = undefined;
    this.showPlaying(false);
  }

  /** @param {boolean} playing */
  showPlaying(playing) {
    const button = part(this.root, "[name=play]");
    button.title = button.ariaLabel = playing ? "Pause (space)" : "Play (space)";
    part(button, "path").setAttribute("d", playing ? ICONS.pause : ICONS.play);
    // A screen reader could not keep up.
    part(this.root, ".tw-caption").ariaLive = playing && Number(this.speed.value) > 1 ? "off" : "polite";
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const hasOwnKeys = target.closest?.("input, textarea, select, button, summary, a, dialog");
    const isOurs = !hasOwnKeys || (target.closest(".tw-controls") && target !== this.speed);
    if (!isOurs || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const wanted = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: this.last }[event.key];
    if (wanted === undefined && event.key !== " ") return;
    // Also on release, which is when space would press the button last clicked.
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keyup") return;
    if (wanted === undefined) this.toggle();
    else this.go(wanted);
  }
}

/** Sets the address without a new entry in the history, as seldom as browsers demand. */
export const replaceHash = (() => {
  let known = location.hash;
  let wanted = known;
  let waiting = false;
  const flush = () => {
    // An address that the reader has just changed stays: its event is still on its way.
    waiting = location.hash === known && known !== wanted;
    if (!waiting) return;
    history.replaceState(null, "", wanted);
    known = wanted = location.hash;
    setTimeout(flush, 350);
  };
  addEventListener("hashchange", () => {
    known = wanted = location.hash;
  });
  return (/** @type {string} */ hash) => {
    wanted = hash;
    if (!waiting) flush();
  };
})();

/** Starts each embedded film. A notebook can hold several, and runs this once for each. */
export function embedPlayers() {
  for (const still of document.querySelectorAll(".treewise-embedded > .treewise-still")) {
    const film = JSON.parse(still.nextElementSibling?.textContent ?? "");
    const alone = still.closest(".treewise-page") !== null;
    const root = Object.assign(document.createElement("div"), { tabIndex: -1 });
    still.replaceWith(root);
    const player = new Player(root, alone ? document : root);
    const inAddress = () => Number(alone && new URLSearchParams(location.hash.slice(1)).get("step")) - 1;
    player.load(film, inAddress());
    if (alone) {
      player.onstep = (step) => replaceHash(`#step=${step + 1}`);
      addEventListener("hashchange", () => player.go(inAddress()));
    }
  }
}
