// What the page's views share. The server renders the evidence; user text is otherwise only ever set as text.

const status = document.getElementById("status");
let statusTimer;

export function say(message, lasting = false) {
  clearTimeout(statusTimer);
  status.textContent = message;
  if (!lasting) statusTimer = setTimeout(() => (status.textContent = ""), 2000);
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function askForToken() {
  const dialog = document.querySelector("dialog");
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  sessionStorage.token = dialog.querySelector("input").value.replace(/[^!-~]/g, "");
}

export async function ask(path, body) {
  const response = await fetch(`view/${path}`, {
    method: body ? "POST" : "GET",
    headers: sessionStorage.token ? { Authorization: `Bearer ${sessionStorage.token}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The server does not answer. Is esr serve still running?")));
  if (response.status === 401) return askForToken().then(() => ask(path, body));
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.detail.replaceAll("--words", "“Most words”"));
  return reply;
}

/** A form and the evidence under it. `shown` is the server's last reply. */
export class View {
  shown = null;
  #last = Promise.resolve();

  constructor(name) {
    this.root = document.querySelector(`[data-view="${name}"]`);
    this.form = this.find("form");
    this.fields = this.form.elements;
    this.result = this.find(".result");
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    this.form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
      else if (event.key === "Enter" && this.shown && event.target.matches(".options input")) {
        event.preventDefault(); // Enter applies the option. It must not also save a review.
        event.target.blur();
        event.target.focus();
      }
    });
    this.find(".options")?.addEventListener("change", (event) => {
      if (this.shown && event.target.reportValidity()) this.steer({ options: this.options() });
    });
    this.result.addEventListener("click", (event) => this.choose(event.target));
    this.result.addEventListener("keydown", (event) => {
      if (!event.target.dataset.sentence || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      this.choose(event.target);
    });
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  on(name, action) {
    this.find(`button[name="${name}"]`).addEventListener("click", action);
  }

  /** Run `work` after what was asked before it, so that each change builds on the one before. */
  task(doing, work) {
    this.#last = this.#last.then(async () => {
      this.root.ariaBusy = "true";
      this.find(".error").textContent = "";
      say(doing, true);
      try {
        say((await work()) ?? "");
      } catch (error) {
        say("");
        this.find(".error").textContent = error.message;
      }
      this.root.ariaBusy = "false";
    });
  }

  options() {
    const { style, words, focus } = this.fields;
    return { style: style.value, words: words.valueAsNumber || null, ...(focus && { focus: focus.value || null }) };
  }

  setOptions(settings) {
    for (const name of ["style", "words", "focus"]) if (this.fields[name]) this.fields[name].value = settings[name] ?? "";
  }

  show(reply) {
    this.shown = reply;
    this.result.innerHTML = reply?.html ?? "";
  }

  choose(target) {
    const { action, fact } = target.closest("[data-action]")?.dataset ?? {};
    const sentence = target.closest("[data-sentence]");
    if (action) this.steer({ action, fact: Number(fact) });
    else if (sentence && getSelection().isCollapsed) this.expand(sentence, sentence.ariaExpanded === "false");
  }

  expand(sentence, open) {
    sentence.ariaExpanded = String(open);
    sentence.nextElementSibling.hidden = !open;
  }

  steer(wish) {
    const meant = this.shown.origin;
    this.task("Updating…", async () => {
      if (this.shown?.origin !== meant) return; // A fact's number means nothing in the text that came since.
      const reply = await ask("steer", { record: this.shown.record, ...wish }).catch((error) => {
        this.setOptions(this.shown.settings);
        throw error;
      });
      const typed = this.options();
      this.inPlace(() => this.show({ ...this.shown, ...reply, steered: true }));
      this.setOptions(typed); // What was typed while the reply was on its way stays.
      return "The summary is updated.";
    });
  }

  /** Replace the evidence, and leave the reader where they were: what is open, the scrolling and the focus. */
  inPlace(replace) {
    const within = (selector) => this.result.querySelector(selector);
    const open = [...this.result.querySelectorAll('[aria-expanded="true"]')].map((node) => node.dataset.sentence);
    const [candidates, scrolled] = [within("details")?.open, within(".esr-text").scrollTop];
    const focused = this.result.contains(document.activeElement) && document.activeElement;
    const pane = focused && focused.closest(".esr-text") ? ".esr-text" : ".esr-summary";
    replace();
    for (const number of open) this.expand(within(`[data-sentence="${number}"]`), true);
    if (candidates) within("details")?.toggleAttribute("open");
    within(".esr-text").scrollTop = scrolled;
    if (!focused) return;
    const { action, fact } = focused.dataset;
    const same = within(`${pane} [data-action="${action}"][data-fact="${fact}"]`);
    (same ?? within(".esr-sentence")).focus({ preventScroll: true });
  }
}
