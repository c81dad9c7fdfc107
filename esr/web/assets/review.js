// The review view: a batch's records in a list, and one of them open.

import { ask, element, say, View } from "./view.js";

export class Review extends View {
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
    if (current) list.scrollTop = current.offsetTop - list.offsetTop - list.clientHeight / 3;
    if (focused) current?.focus();
  }

  entry({ position, id, preview, status, tone, saved }) {
    const stored = saved ? ["✓ Saved", "plain"] : [status, tone];
    const [label, shade] = this.drafts.has(position) ? ["Not saved", "warn"] : stored;
    const onclick = () => this.task("", () => this.open(position));
    return element(
      "button",
      { ariaCurrent: position === this.shown.origin ? "true" : null, onclick },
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
