// The page's three views. The server renders the evidence; user text is otherwise only ever set as text.

const status = document.getElementById("status");
let statusTimer;

function say(message, lasting = false) {
  clearTimeout(statusTimer);
  status.textContent = message;
  if (!lasting) statusTimer = setTimeout(() => (status.textContent = ""), 2000);
}

function element(tag, properties, ...children) {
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

async function ask(path, body) {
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
class View {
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
      this.inPlace(() => this.show({ ...this.shown, ...reply, steered: true }));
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
    (within(`${pane} [data-action="${action}"][data-fact="${fact}"]`) ?? within(".esr-sentence")).focus({ preventScroll: true });
  }
}

/** A view whose text is pasted, or comes from files. */
class TextView extends View {
  documents = [];

  constructor(name) {
    super(name);
    const picker = this.find('[type="file"]');
    picker.addEventListener("change", () => {
      this.upload([...picker.files]);
      picker.value = "";
    });
    this.fields.document.addEventListener("change", () => this.take());
  }

  /** Show a new result. On a phone it would lie below the screen. */
  present(reply) {
    this.show(reply);
    for (const area of this.form.querySelectorAll("textarea")) area.scrollTop = 0;
    if (this.result.getBoundingClientRect().top > innerHeight / 3 && innerWidth < 740) this.result.scrollIntoView();
  }

  upload(files) {
    this.task("Reading…", async () => {
      const documents = [];
      for (const file of files) documents.push(...(await ask(`upload?name=${encodeURIComponent(file.name)}`, file)));
      this.documents = documents;
      this.fields.document.replaceChildren(...documents.map(({ id }) => new Option(id)));
      this.fields.document.hidden = false;
      this.take();
    });
  }

  take() {
    this.task("", () => {
      const { text, summary, error } = this.documents[this.fields.document.selectedIndex];
      this.show(null);
      this.fields.text.value = text;
      if (summary && this.fields.summary) this.fields.summary.value = summary;
      if (error && !text) throw new Error(error);
      if (this.form.checkValidity()) this.submit();
    });
  }
}

class Summarize extends TextView {
  constructor() {
    super("summarize");
    this.on("example", () => {
      this.fields.text.value = this.find("template").content.textContent;
      this.submit();
    });
    this.fields.text.addEventListener("input", () => (this.fields.example.hidden = this.fields.text.value !== ""));
    this.find('[name="copy"]').hidden = !navigator.clipboard;
    this.on("copy", () => this.task("", () => navigator.clipboard.writeText(this.shown.summary).then(() => "Copied.")));
    this.on("download", () => {
      const href = URL.createObjectURL(new Blob([this.shown.record, "\n"]));
      element("a", { href, download: "summary.jsonl" }).click();
      URL.revokeObjectURL(href);
    });
  }

  submit() {
    const text = this.fields.text.value;
    if (this.shown?.origin === text) return this.steer({ options: this.options() });
    this.task("Summarizing…", async () => {
      this.present({ ...(await ask("summarize", { text, ...this.options() })), origin: text });
      return "The summary is ready.";
    });
  }
}

class Check extends TextView {
  constructor() {
    super("check");
  }

  submit() {
    this.task("Checking…", async () => {
      const reply = await ask("check", { text: this.fields.text.value, summary: this.fields.summary.value }).catch((error) => {
        this.show(null); // An earlier verdict must not stand beside a text that could not be checked.
        throw error;
      });
      this.present(reply);
      return this.find(".esr-tag").textContent;
    });
  }
}

class Review extends View {
  /** Changes that are not saved, by position. They wait here while another record is open. */
  drafts = new Map();

  constructor() {
    super("review");
    const turn = (start) => this.task("", () => this.list(start));
    this.on("earlier", () => turn(this.listing.items[0].position - 1));
    this.on("later", () => turn(this.listing.items.at(-1).position + 1));
    this.on("verify", () =>
      this.task("Checking…", async () => {
        const { html } = await ask("check", { text: this.shown.text, summary: this.fields.summary.value });
        this.find(".verdict").innerHTML = html;
        return this.find(".verdict .esr-tag").textContent;
      }),
    );
    // The second half of a double click would accept the next record.
    this.find(".primary").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
    this.fields.summary.addEventListener("input", () => {
      this.shown.edited = this.fields.summary.value;
      this.drafts.set(this.shown.origin, this.shown);
      this.find(".verdict").replaceChildren();
    });
    addEventListener("beforeunload", (event) => this.drafts.size && event.preventDefault());
  }

  start() {
    this.find(".absent").hidden = true;
    this.find(".desk").hidden = false;
    this.task("", async () => this.open((await ask("review")).next ?? 0));
  }

  show(reply) {
    super.show(reply);
    if (reply.steered) this.drafts.set(reply.origin, reply);
    this.fields.summary.value = reply.edited ?? reply.summary ?? ""; // The reviewer's wording outlasts a pin.
    this.find("form bdi").textContent = reply.id;
    this.find(".verdict").replaceChildren();
    this.setOptions(reply.settings);
  }

  async open(position) {
    const reply = this.drafts.get(position) ?? (await ask(`review/${position}`));
    this.show({ edited: reply.accepted === reply.summary ? null : reply.accepted, ...reply, origin: position });
    await this.list(position);
  }

  async list(start) {
    const { batch, file, total, saved, items } = (this.listing = await ask(`review?start=${start}`));
    const list = this.find(".queue ol");
    const focused = list.contains(document.activeElement);
    this.find(".queue h2").textContent = batch;
    this.find(".progress").textContent = `${saved} of ${total} saved to ${file}`;
    Object.assign(this.find("progress"), { max: total, value: saved });
    this.find('[name="earlier"]').disabled = items[0].position === 0;
    this.find('[name="later"]').disabled = items.at(-1).position === total - 1;
    list.replaceChildren(...items.map((item) => element("li", {}, this.entry(item))));
    const current = list.querySelector("[aria-current]");
    if (current) list.scrollTop += current.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 3;
    if (focused) current?.focus();
  }

  entry({ position, id, preview, status, tone, saved }) {
    const [label, shade] = this.drafts.has(position) ? ["Not saved", "warn"] : saved ? ["✓ Saved", "plain"] : [status, tone];
    return element(
      "button",
      { ariaCurrent: position === this.shown.origin ? "true" : null, onclick: () => this.task("", () => this.open(position)) },
      element("b", {}, id),
      element("span", { className: `esr-tag esr-${shade}` }, label),
      element("small", {}, preview),
    );
  }

  submit() {
    if (this.root.ariaBusy === "true") return say("Not saved: wait for the update.");
    this.task("Saving…", async () => {
      const { origin, steered, record } = this.shown;
      await ask(`review/${origin}`, { summary: this.fields.summary.value, record: steered ? record : null });
      this.drafts.delete(origin);
      const { next } = await ask(`review?start=${origin}`);
      await this.open(next ?? origin);
      return next === null ? "Saved. Every record is reviewed." : "Saved.";
    });
  }
}

const views = { summarize: new Summarize(), check: new Check(), review: new Review() };
let current;

function route() {
  const name = Object.keys(views).find((key) => location.hash === `#${key}`) ?? "summarize";
  current = views[name];
  for (const view of Object.values(views)) view.root.hidden = view !== current;
  for (const link of document.querySelectorAll(".bar a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
}

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover" && "upload" in current);
    if (type === "drop") current.upload?.([...event.dataTransfer.files]);
  });
}
addEventListener("hashchange", route);
route();

current.task("", async () => {
  const { settings, review } = await ask("start");
  views.summarize.setOptions(settings);
  if (!review) return;
  views.review.start();
  if (!location.hash) location.replace("#review");
});
