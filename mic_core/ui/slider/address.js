// Writes the page's settings into the address bar, in place.

// Safari refuses more than 100 changes of address in 30 seconds.
const PAUSE_MS = 350;
let written = -Infinity, timer, listening;

export default function ({ data, parentElement, setTriggerValue }) {
  const here = () => location.pathname.endsWith(`/${data.page}`);

  function write() {
    const address = new URL(location.href);
    for (const [name, text] of Object.entries(data.query)) {
      if (text === null) address.searchParams.delete(name);
      else address.searchParams.set(name, text);
    }
    if (here() && address.href !== location.href) {
      history.replaceState(history.state, "", address);
      written = performance.now();
    }
  }

  function stop() {
    clearTimeout(timer);
    listening?.abort();
  }

  // Back or Forward led to another link of this same page.
  function returned() {
    clearTimeout(timer);
    if (here()) setTriggerValue("returned", true);
  }

  // For address.css. Streamlit gives the theme's colours to components alone.
  const colour = getComputedStyle(parentElement).getPropertyValue("--st-background-color");
  document.body.style.setProperty("--page-colour", colour);

  stop();
  timer = setTimeout(write, written + PAUSE_MS - performance.now());
  const mine = (listening = new AbortController());
  addEventListener("popstate", returned, { signal: mine.signal });
  return () => mine === listening && stop();
}
