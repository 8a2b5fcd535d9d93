// Sends every navigation, form, upload and download through one fetch, which a host may replace:
//   const room = await Andon.mount(element, { fetch, prefix, theme, restyle });   ...   room.unmount();
// Pages write their paths from the root. Mounted, they live in a shadow root, and their path in the URL's fragment.
(() => {
  "use strict";

  class Room {
    constructor(root, { fetch, prefix = "", theme }) {
      Object.assign(this, { root, prefix, theme, mounted: root !== document, turn: 0, posting: false });
      this.fetch = fetch ?? ((...request) => window.fetch(...request));
      this.listeners = new AbortController();
      const on = (target, type, act) => target.addEventListener(type, act, { signal: this.listeners.signal });
      on(root, "click", (event) => this.clicked(event));
      on(root, "submit", (event) => this.submitted(event));
      on(root, "input", (event) => event.isComposing || this.changed(event.target));
      on(root, "compositionend", (event) => this.changed(event.target));
      on(document, "keydown", (event) => this.pressed(event));
      on(window, "popstate", () => this.go(this.path, { history: "replace" }));
    }

    get page() { return this.root.querySelector(".andon"); }
    get path() {
      if (this.mounted) return location.hash.startsWith("#/") ? location.hash.slice(1) : "/";
      return (location.pathname.slice(this.prefix.length) || "/") + location.search;
    }
    address(path) { return this.mounted ? `#${path}` : this.prefix + path; }
    all(selector) { return [...this.root.querySelectorAll(selector)]; }
    ticked() { return this.all("[data-pick]:checked").map((box) => box.value); }

    unmount() {
      this.listeners.abort();
      clearTimeout(this.timer);
      this.turn++;
      this.page?.remove();
    }

    go(path, how = {}) { return this.request(path, {}, how); }

    async request(path, init, how) {
      const turn = ++this.turn;
      clearTimeout(this.timer);
      if (!how.quiet) this.page?.setAttribute("aria-busy", "true");
      try {
        const headers = { "X-Andon-Script": "1", "X-Ops-CSRF": this.page?.dataset.csrf ?? "" };
        const response = await this.fetch(this.prefix + path, { ...init, headers });
        const file = /filename\*=UTF-8''(.*)/.exec(response.headers.get("Content-Disposition"));
        if (file) return this.save(decodeURIComponent(file[1]), await response.blob());
        const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
        const answer = isPage ? await response.text() : await response.json();
        if (!isPage) await this.obey(answer, how, turn === this.turn);
        else if (turn === this.turn) this.show(answer, init.method ? this.path : path, how);
      } catch (error) {
        if (!this.page) throw error;
        this.toast(this.page.dataset.offline, "bad");
      } finally {
        if (turn === this.turn) this.page?.removeAttribute("aria-busy");
      }
    }

    async obey(answer, how, current) {
      if (answer.go) {
        if (current) await this.go(answer.go, { history: how.history, stay: answer.go === this.path, fresh: true });
        return answer.toast && this.toast(answer.toast);
      }
      const { code, title, lines } = answer.refused ?? { title: answer.error.message, lines: [] };
      const text = [title, ...lines].join("\n");
      if (code === "sign_in_required") return this.go(`/sign-in?then=${encodeURIComponent(this.path)}`);
      if (how.form?.querySelector("input:not([type=hidden]), select, textarea")) {
        how.form.querySelector(".refusal")?.remove();
        how.form.prepend(make("div", { class: "note bad refusal", role: "alert" }, text));
        how.form.querySelector(".refusal").scrollIntoView({ block: "nearest" });
        if (code === "csrf") this.page.dataset.csrf = parse(await (await this.fetch(this.prefix + this.path)).text()).page.dataset.csrf;
      } else {
        // A refused button usually means that the page is out of date.
        if (current && how.form) await this.go(this.path, { stay: true });
        this.toast(text, "bad");
      }
    }

    show(html, path, how) {
      const { page, title } = parse(html);
      const progress = how.quiet && page.querySelector("[data-refresh]");
      if (progress) {
        // The rest stays, so that a click, the focus or an open menu outlives the refresh.
        this.root.querySelector("[data-refresh] progress").replaceWith(progress.querySelector("progress"));
        return this.poll();
      }
      const old = this.page, active = this.root.activeElement, ticked = how.fresh ? [] : this.ticked();
      const typing = how.form?.matches("[role=search]") && active?.type === "search" ? active : null;
      const tops = how.stay ? this.all("[data-scroll]").map((part) => part.scrollTop) : [];
      if (path !== this.path) history[how.history === "replace" ? "replaceState" : "pushState"](history.state, "", this.address(path));
      if (old) {
        page.querySelector(".toasts").replaceWith(old.querySelector(".toasts"));
        old.replaceWith(page);
      } else this.root.append(page);
      if (!this.mounted) Object.assign(document, { title }).documentElement.lang = page.lang;
      for (const box of this.all("[data-pick]")) box.checked = ticked.includes(box.value);
      this.all("[data-scroll]").forEach((part, index) => (part.scrollTop = tops[index] ?? 0));
      this.prepare();
      if (typing) this.root.getElementById(typing.id)?.replaceWith(typing);
      const again = how.stay && (active?.id || active?.name) && this.all("[id], [name]").find((each) => each.id === active.id && each.name === active.name);
      const target = again?.checkVisibility?.() ? again : page.querySelector("[autofocus]") ?? page.querySelector("h1");
      if (old && (!how.quiet || target === again)) target.focus({ preventScroll: true });
      if (!how.stay || !this.all("[data-scroll]").every((part) => part.checkVisibility())) (this.root.host ?? window).scrollTo(0, 0);
      page.querySelector("[data-scroll] [aria-current]")?.scrollIntoView({ block: "nearest" });
      const here = page.querySelector(".sidebar [aria-current]");
      if (here?.offsetParent) here.offsetParent.scrollTop = here.offsetTop + 2 * here.offsetHeight - here.offsetParent.clientHeight;
    }

    prepare() {
      if (this.theme) this.page.dataset.theme ||= this.theme;
      for (const link of this.all("a[href^='/']")) {
        link.dataset.path = link.getAttribute("href");
        link.href = this.address(link.dataset.path);
      }
      this.count();
      this.poll();
    }

    poll() {
      const { refresh, reload } = this.root.querySelector("[data-refresh], [data-reload]")?.dataset ?? {}, wait = refresh ?? reload;
      if (wait) this.timer = setTimeout(() => this.go(this.path, { history: "replace", quiet: true, stay: true }), wait);
    }

    count() {
      for (const output of this.all("[data-picked]")) output.textContent = this.ticked().length;
    }

    clicked(event) {
      const control = event.target.closest("a[data-path], [data-open], [data-close], [data-focus], [data-pick-all], .toast");
      if (!control || event.metaKey || event.ctrlKey || (event.shiftKey && control.dataset.path)) return;
      event.preventDefault();
      const { path, open, focus, pickAll } = control.dataset;
      const samePage = path?.split("?")[0] === this.path.split("?")[0] && !control.closest(".pager");
      if (path) this.go(path, { stay: samePage || "stay" in control.dataset });
      else if (open) this.root.getElementById(open).showModal();
      else if (focus) this.root.getElementById(focus).focus();
      else if (pickAll) {
        for (const box of this.all("[data-pick]")) box.checked = pickAll === "on";
        this.count();
      } else if (control.matches(".toast")) control.remove();
      else control.closest("dialog").close();
    }

    async submitted(event) {
      event.preventDefault();
      const form = event.target, data = new FormData(form, event.submitter);
      const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? this.path;
      if ("withPicked" in form.dataset) for (const id of this.ticked()) data.append("ids", id);
      if (form.getAttribute("method")?.toLowerCase() !== "post") {
        const auto = "auto" in form.dataset;
        return this.go(`${action.split("?")[0]}?${new URLSearchParams(data)}`, { form, stay: auto, history: auto && "replace" });
      }
      if (this.posting) return;
      this.posting = true;
      const body = form.querySelector("[type=file]") ? data : new URLSearchParams(data);
      await this.request(action, { method: "POST", body }, { form }).finally(() => (this.posting = false));
    }

    changed(field) {
      this.count();
      const names = field.type === "file" && field.closest(".drop")?.querySelector(".names");
      if (names) names.textContent = [...field.files].map((file) => file.name).join(", ");
      if (!field.form || !("auto" in field.form.dataset)) return;
      clearTimeout(this.timer);
      const typed = field.matches("[type=search], [type=text], [type=number]");
      const submit = () => field.isConnected && field.form.requestSubmit();
      if (typed) this.timer = setTimeout(submit, 200);
      else submit();
    }

    pressed(event) {
      const target = event.composedPath()[0];
      const typing = target.matches?.("input:not([type=checkbox]), textarea, select, [contenteditable]");
      if (typing || event.metaKey || event.ctrlKey || event.altKey || this.page?.dataset.keys !== "on") return;
      // A key that is held down, or pressed while the next card loads, must not decide something unseen.
      const moves = "jk".includes(event.key);
      if ((!moves && (event.repeat || this.page.ariaBusy)) || this.root.querySelector("dialog[open]")) return;
      const key = (event.shiftKey && /^[a-z]$/i.test(event.key) ? "shift+" : "") + event.key.toLowerCase();
      const within = this.ticked().length && !moves && key !== "x" ? ".bulk " : "";
      const control = this.all(`${within}[aria-keyshortcuts]`).find(
        (each) => each.getAttribute("aria-keyshortcuts").toLowerCase() === key && !each.disabled && each.checkVisibility(),
      );
      if (!control) return;
      event.preventDefault();
      control.focus();
      if (control.type !== "search") control.click();
    }

    toast(text, tone = "") {
      const toast = make("div", { class: `toast ${tone}` }, text), shelf = this.root.querySelector(".toasts");
      shelf.replaceChildren(toast);
      setTimeout(() => toast.remove(), (tone ? 12000 : 4000) + 40 * text.length);
    }

    save(name, blob) {
      const link = make("a", { href: URL.createObjectURL(blob), download: name });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    }
  }

  function make(tag, attributes, text = "") {
    const element = Object.assign(document.createElement(tag), { textContent: text });
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  function parse(html) {
    const parsed = new DOMParser().parseFromString(html, "text/html");
    return { page: parsed.querySelector(".andon"), title: parsed.title };
  }

  async function mount(element, options = {}) {
    const root = element.shadowRoot ?? element.attachShadow({ mode: "open" }), room = new Room(root, options);
    const styles = await room.fetch(`${room.prefix}/static/andon.css`);
    root.adoptedStyleSheets = [await new CSSStyleSheet().replace((options.restyle ?? String)(await styles.text()))];
    await room.go(room.path, { history: "replace" });
    return room;
  }

  window.Andon = { mount };
  const prefix = document.currentScript?.dataset.prefix;
  if (prefix !== undefined) new Room(document, { prefix }).prepare();
})();
