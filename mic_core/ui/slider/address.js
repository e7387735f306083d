// Writes the page's settings into the address bar, in place.

// Safari refuses more than 100 changes of address in 30 seconds.
const PAUSE_MS = 350;
const sessions = {};
let written = -Infinity, timer, listening, connection;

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
    connection?.disconnect();
    delete history.pushState;
  }

  // Back or Forward led to another link of this page, or the server lost the session, as when a laptop sleeps.
  function returned() {
    clearTimeout(timer);
    if (here()) setTriggerValue("returned", { query: location.search.slice(1) });
  }

  // For address.css. Streamlit gives the theme's colours to components alone.
  const colour = getComputedStyle(parentElement).getPropertyValue("--st-background-color");
  document.body.style.setProperty("--page-colour", colour);

  stop();
  if ((sessions[data.page] ?? data.session) !== data.session) returned();
  else timer = setTimeout(write, written + PAUSE_MS - performance.now());
  sessions[data.page] = data.session;
  const mine = (listening = new AbortController());
  addEventListener("popstate", returned, { signal: mine.signal });
  // To Streamlit, the menu's link to the open page is no arrival. It has to be one, since it ends a lesson.
  const followMenu = ({ target }) => {
    const isOwnLink = target.closest("a")?.href === location.origin + location.pathname;
    if (here() && isOwnLink) setTriggerValue("returned", { query: "" });
  };
  addEventListener("click", followMenu, { signal: mine.signal, capture: true });
  // Before a button leads to another page, Streamlit adds this one to the history without its settings. Back would
  // open that, so it is left out.
  history.pushState = (state, title, url) => {
    const emptied = here() && new URL(url, location.href).href === location.origin + location.pathname;
    if (!emptied) History.prototype.pushState.call(history, state, title, url);
  };
  // The server may have restarted. A run at once finds that out, so that the visitor's next click is not spent on it.
  const app = document.querySelector("[data-testid=stApp]");
  connection = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  connection.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => mine === listening && stop();
}
