// The Operations tab. All that it shows comes from the installed package through the host's fetch, which holds the token.
(() => {
  "use strict";
  const PREFIX = "/api/plugins/andon";
  const { React, authedFetch } = window.__HERMES_PLUGIN_SDK__;

  async function load(name) {
    const response = await authedFetch(`${PREFIX}/static/${name}`);
    if (response.ok) return response.blob();
    const refusal = await response.json().catch(() => ({}));
    if (response.status === 401) throw new Error("Hermes has restarted or signed you out. Reload this page.");
    throw new Error(refusal.error?.message ?? "Andon did not load. Run `andon doctor`, then restart the dashboard.");
  }

  async function open(element) {
    const [script, styles] = await Promise.all([load("andon.js"), load("hermes.css")]);
    if (!window.Andon) {
      const address = URL.createObjectURL(script);
      await import(address).finally(() => URL.revokeObjectURL(address));
    }
    const theme = await styles.text();
    // The pages fit themselves to the tab here, not to the window.
    const restyle = (css) => css.replace(/@media (?=\(m..-width)/g, "@container ").replaceAll("dvh", "cqh") + theme;
    return window.Andon.mount(element, { fetch: authedFetch, prefix: PREFIX, restyle });
  }

  // Andon's warning and status colours come in a light and a dark set. The host's background says which fits.
  function followTheme(element) {
    const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const follow = () => {
      pixel.fillStyle = getComputedStyle(element).backgroundColor;
      pixel.fillRect(0, 0, 1, 1);
      const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
      element.style.colorScheme = 0.3 * red + 0.6 * green + 0.1 * blue < 128 ? "dark" : "light";
    };
    const observer = new MutationObserver(follow);
    observer.observe(document.documentElement, { attributes: true });
    follow();
    return observer;
  }

  function Operations() {
    const place = React.useRef(null);
    const [problem, setProblem] = React.useState(null);
    React.useEffect(() => {
      const frame = place.current.parentElement;
      // It takes the whole tab where the host's layout gives it a box to fill.
      if (frame.closest("main")?.contains(frame.offsetParent)) frame.style.cssText += "position: absolute; inset: 0; height: auto";
      const theme = followTheme(place.current);
      const room = open(place.current).catch((error) => setProblem(error.message));
      return () => {
        theme.disconnect();
        room.then((opened) => opened?.unmount());
      };
    }, []);
    if (problem) return React.createElement("p", { role: "alert" }, problem);
    const style = { height: "100%", overflow: "auto", background: "var(--background-base)" };
    const frame = { style: { containerType: "size", height: "85dvh" } };
    return React.createElement("div", frame, React.createElement("div", { ref: place, style }));
  }

  window.__HERMES_PLUGINS__.register("andon", Operations);
})();
