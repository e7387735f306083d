// Warns before a reload or close that would lose work, and notices when the server has lost it.

// This mark outlives a reload of the tab. It holds nothing of the work.
const LOST = "mic work lost";
let last = { hasWork: false };
let isReloading = false;
let connection;

function warn(event) {
  event.preventDefault();
}

export default function ({ data, setTriggerValue }) {
  if (isReloading) return;
  removeEventListener("beforeunload", warn);
  connection?.disconnect();

  // The browser still holds the old session's fields and file names, which must not pass for the new one's.
  if (last.hasWork && last.session !== data.session) {
    isReloading = true;
    sessionStorage.setItem(LOST, "yes");
    location.reload();
    return;
  }
  last = data;

  if (sessionStorage.getItem(LOST)) {
    sessionStorage.removeItem(LOST);
    setTriggerValue("lost", true);
  }
  if (!data.hasWork) return;

  addEventListener("beforeunload", warn);
  // Streamlit reconnects without a run, so the page would look intact even if its session has ended.
  const app = document.querySelector("[data-testid=stApp]");
  connection = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  connection.observe(app, { attributeFilter: ["data-test-connection-state"] });
}
