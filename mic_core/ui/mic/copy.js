// A button that puts a text on the clipboard.

export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button") ?? parentElement.appendChild(document.createElement("button"));
  button.textContent = data.label;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(data.text);
      button.textContent = "Copied";
    } catch {
      // A browser offers the clipboard only to localhost and to secure addresses.
      button.textContent = "This browser cannot copy it. Select the text above.";
    }
  };
}
