// Pointing at a sentence or a fact, with the mouse, a finger or the keyboard, lights up its source words.
{
  let pointed = null;

  function point(target) {
    if (target === pointed) return;
    pointed = target;
    for (const word of document.querySelectorAll(".esr-lit")) word.classList.remove("esr-lit");
    const pane = target?.closest(".esr").querySelector(".esr-text");
    if (!pane || !target.dataset.points) return;
    const selector = target.dataset.points.split(" ").map((id) => `[data-facts~="${id}"]`);
    const words = [...pane.querySelectorAll(selector.join())];
    for (const word of words) word.classList.add("esr-lit");
    if (words.length && !pane.contains(target)) reveal(pane, words.at(-1));
  }

  // Only the pane scrolls: moving the page would take the sentence from under the pointer.
  function reveal(pane, word) {
    const frame = pane.getBoundingClientRect();
    const box = word.getBoundingClientRect();
    const top = Math.max(frame.top, 0);
    const bottom = Math.min(frame.bottom, innerHeight);
    if (box.top < top + 24 || box.bottom > bottom) pane.scrollTop += (box.top + box.bottom - top - bottom) / 2;
  }

  const pointer = (element) => element?.closest?.("[data-points]") ?? null;
  document.addEventListener("pointerover", (event) => point(pointer(event.target) ?? pointer(document.activeElement)));
  document.addEventListener("focusin", (event) => point(pointer(event.target)));
}
