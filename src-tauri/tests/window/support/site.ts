// A small site with one of each kind of control, which notes what it is sent.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

import { setTimeout as sleep } from "node:timers/promises";

const SLOW_MS = 1500;

const STYLE = `<style>body{font:22px sans-serif;margin:30px}label,iframe{display:block;margin:14px 0}
input,select,button{font:inherit}input[type=checkbox]{width:26px;height:26px}
nav>div{position:relative;display:inline-block;padding:10px}nav ul{display:none;position:absolute;margin:0;padding:14px;background:#eee}
nav>div:hover ul{display:block}</style>`;

const billRow = (n: number) => `<tr><td id=bill${n}>B-${n}0<td>€${n}.50<td>${n === 2 ? "Settled" : "Open"}
<td><button id=pay${n} onclick="fetch('/bill',{method:'POST',body:'B-${n}0'}).then(()=>said.textContent='Done')">Note</button>`;

const PAGES: Record<string, string> = {
  "/": `<h1>Club</h1><nav><div><button id=members>Members</button><ul><li><a id=join href=/join target=_blank>Join</a></ul></div></nav>`,
  "/join": `<h1>Join the club</h1><form method=post action=/joined onsubmit="return confirm('Join now?')">
<label>Name <input id=name name=name></label><label>Word <input id=word name=word type=password></label>
<label>Plan <select id=plan name=plan><option>Basic<option>Team<option>Gold</select></label>
<label><input id=news name=news type=checkbox> Newsletter</label>
<label>Photo <input id=photo name=photo type=file></label>
<iframe title=Voucher src=/voucher width=700 height=150></iframe><button id=send>Join</button></form>`,
  "/voucher": `<label>Code <input id=code onkeydown="if(event.key==='Enter')fetch('/redeem',{method:'POST',body:value})
.then(()=>said.textContent='Voucher accepted')"></label><p id=said role=status></p>`,
  "/joined": "<h1>Welcome</h1><dl><dt>Member number<dd id=number>M-204</dl>",
  "/desk": `<h1>Desk</h1><label>Note <input id=note></label><label>Day <input id=day onclick="days.hidden=false"></label>
<div id=days hidden><button id=monday onclick="day.value='Monday';days.hidden=true">Monday</button></div>
<button id=keep onclick="fetch('/slow',{method:'POST',body:note.value+' '+day.value}).then(()=>said.textContent='Note saved')">Keep</button>
<label><input id=done type=checkbox> Done</label><p id=said role=status></p><p id=blank>Nothing happens here.</p>`,
  "/guests": `<h1>Guests</h1><label>Guest <input id=guest></label><p id=said role=status></p>
<button onclick="fetch('/guest',{method:'POST',body:guest.value}).then(({ok})=>said.textContent=ok?'Guest added':'')">Add</button>`,
  "/bills": `<h1>Bills</h1><table id=bills><tr><th>Number<th>Sum<th>State<th>Pay</tr>${[1, 2, 3].map(billRow).join("")}</table><p id=said role=status></p>
<button id=rest onclick="bills.insertAdjacentHTML('beforeend','<tr><td>B-40<td>€4.50<td>Settled<td>');this.remove()">The rest</button>`,
  "/door":
    "<h1>Sign in</h1><form method=post action=/joined><label>Word <input id=word name=word type=password></label><button>Sign in</button></form>",
  "/echo": "<h1 id=echo>open-sesame</h1>",
  "/clock": `<canvas id=clock width=1280 height=100 style="position:fixed;top:0;left:0"></canvas><h1 style="margin-top:120px">Clock</h1><script>
setInterval(() => { const pen = clock.getContext("2d"), now = Date.now() % 2 ** 20;
for (let bit = 0; bit < 20; bit++) { pen.fillStyle = now >> bit & 1 ? "#fff" : "#000"; pen.fillRect(bit * 64, 0, 64, 100); } }, 100)</script>`,
};

export async function serveSite() {
  const posted: string[] = [];
  /** A test may change them. */
  const pages = { ...PAGES };
  /** Pages that depend on their query, or on what has been posted. */
  const views: Record<string, (query: URLSearchParams) => string> = {};
  const server = createServer(async (request, response) => {
    if (request.method === "POST") posted.push(`${request.url} ${decodeURIComponent(await text(request))}`);
    if (request.url === "/guest" && posted.indexOf("/guest Nobody") === posted.length - 1) response.statusCode = 500;
    if (request.url === "/slow") await sleep(SLOW_MS);
    response.setHeader("content-type", "text/html; charset=utf-8");
    const { pathname, searchParams } = new URL(request.url ?? "", "http://site");
    response.end(
      `<!doctype html><title>Club ${request.url}</title>${STYLE}${views[pathname]?.(searchParams) ?? pages[pathname] ?? ""}`,
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, posted, pages, views };
}
