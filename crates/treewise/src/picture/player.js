// A notebook can hold several players, and runs this once for each.
for (const player of document.querySelectorAll(".treewise-player:not([data-ready])")) {
  player.dataset.ready = "";
  const find = (selector) => player.querySelector(selector);
  const frames = JSON.parse(player.dataset.frames);
  const elements = [...find("template").content.firstChild.children];
  const [picture, slider, caption] = ["figure svg", "input", ".treewise-caption"].map(find);
  const last = frames.length - 1;
  let current = 0;
  let timer = null;

  const show = (wanted) => {
    slider.value = current = Math.max(0, Math.min(last, wanted));
    const { width, height, groups } = frames[current];
    picture.querySelectorAll("g").forEach((group) => group.remove());
    for (const [offset, members] of groups) {
      const group = picture.appendChild(document.createElementNS(picture.namespaceURI, "g"));
      group.setAttribute("transform", `translate(${offset})`);
      members.forEach((member) => group.append(elements[member].cloneNode(true)));
    }
    picture.setAttribute("width", width);
    picture.setAttribute("height", height);
    Object.assign(picture.viewBox.baseVal, { width, height });
    // A wide picture shrinks only while it stays legible, and then scrolls.
    picture.style.minWidth = `${width * 0.65}px`;
    caption.textContent = find("ol").children[current]?.textContent ?? "The result.";
    find("output").textContent = current < last ? `Step ${current + 1} of ${last}` : "Result";
    find("section").hidden = current < last;
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    find("[name=play]").textContent = "Play";
  };
  const go = (wanted) => {
    pause();
    show(wanted);
  };
  const toggle = () => {
    if (timer !== null) return pause();
    if (current === last) show(0);
    find("[name=play]").textContent = "Pause";
    timer = setInterval(() => (current + 1 < last ? show(current + 1) : go(last)), 1000);
  };

  find("[name=back]").onclick = () => go(current - 1);
  find("[name=next]").onclick = () => go(current + 1);
  find("[name=play]").onclick = toggle;
  slider.oninput = () => go(Number(slider.value));
  const alone = player.parentElement.classList.contains("treewise-page");
  (alone ? document : player).addEventListener("keydown", (event) => {
    const wanted = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (wanted !== undefined) go(wanted);
    else if (event.key === " " && event.target.tagName !== "BUTTON") toggle();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  find("nav").hidden = caption.hidden = last === 0;
  show(0);
}
