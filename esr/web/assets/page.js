// The views that summarize and check, and the way between the views.

import "./evidence.js";
import { Review } from "./review.js";
import { ask, element, View } from "./view.js";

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
      const { text, summary } = this.fields;
      const reply = await ask("check", { text: text.value, summary: summary.value }).catch((error) => {
        this.show(null); // An earlier verdict must not stand beside a text that could not be checked.
        throw error;
      });
      this.present(reply);
      return this.find(".esr-tag").textContent;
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
