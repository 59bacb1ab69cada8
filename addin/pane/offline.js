// A service worker. When the server is down there is no pane to say so, and Excel shows only its own error.

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>SheetDesigner</title>
<script src="https://appsforoffice.microsoft.com/lib/1/hosted/office.js"></script>
<script>window.Office && Office.onReady()</script>
<body style="font: 14px/20px 'Segoe UI', system-ui, sans-serif; margin: 16px">
<p role="alert">The SheetDesigner server is not running. Start it with “sheetdesigner serve --port ${location.port}”.</p>
<button onclick="location.reload()">Try again</button>`;

addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.mode !== "navigate") return;
  event.respondWith(
    fetch(event.request).catch(() => new Response(PAGE, { headers: { "Content-Type": "text/html" } })),
  );
});
