// A download clicked while the server is behind the screen waits, and is then clicked again.

const BUTTONS = '[data-testid="stDownloadButton"] button';
const RETRY_MS = 40;

export function holdDownloadsWhile(unsent) {
  const behind = () =>
    unsent() ||
    /^(running|rerunRequested)$/.test(
      document.querySelector('[data-testid="stApp"]')?.dataset.testScriptState,
    );
  const waiting = new Set();

  function retry(label) {
    if (behind()) return setTimeout(retry, RETRY_MS, label);
    waiting.delete(label);
    [...document.querySelectorAll(BUTTONS)].find((button) => button.textContent === label)?.click();
  }

  function hold(event) {
    const button = event.target.closest?.(BUTTONS);
    if (!button || !behind()) return;
    event.stopPropagation();
    event.preventDefault();
    if (!waiting.has(button.textContent)) setTimeout(retry, RETRY_MS, button.textContent);
    waiting.add(button.textContent);
  }

  document.addEventListener("click", hold, { capture: true });
}
