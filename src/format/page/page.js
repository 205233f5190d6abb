// The menus around the game, and the recordings that the browser keeps. The game itself is `player/`.
"use strict";

const element = (id) => document.getElementById(id);
const contents = JSON.parse(element("contents").textContent);
const { levels } = contents;
const randomNumber = () => crypto.getRandomValues(new Uint32Array(1))[0];

// What the browser's storage refuses, as it may in a private window or a frame, lasts until the page closes.
const store = {
  unsaved: new Map(),
  get(key) {
    try {
      return this.unsaved.get(key) ?? JSON.parse(localStorage.getItem(`towerlab:${key}`));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(`towerlab:${key}`, JSON.stringify(value));
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, value);
    }
    return value;
  },
};

// Each game has a key of its own, so that two tabs do not overwrite each other's.
const games = {
  key: (fingerprint, attempt) => `${fingerprint}:${attempt}`,
  tries: (fingerprint) => store.get(`${fingerprint}:tries`) ?? 0,
  of(fingerprint) {
    const keys = Array.from({ length: this.tries(fingerprint) }, (_, index) => this.key(fingerprint, index + 1));
    return keys.map((key) => store.get(key)).filter(Boolean);
  },
  // Oldest first.
  all() {
    const fingerprints = [...new Set(levels.map((level) => level.fingerprint))];
    return fingerprints.flatMap((fingerprint) => this.of(fingerprint)).sort((a, b) => a.played - b.played);
  },
  save(game) {
    store.set(this.key(game.fingerprint, game.attempt), game);
  },
};

let player;
// The level on screen, and the try that its game is kept as. A game in which nothing has happened has none.
let current = { level: 0, attempt: null };

const currentGame = () => current.attempt && store.get(games.key(levels[current.level].fingerprint, current.attempt));
const isUnfinished = (game) => game?.end.how === "abandoned";

function record() {
  const fresh = player.fresh_recording();
  if (!fresh) return;
  const game = JSON.parse(fresh);
  const kept = currentGame();
  // Another tab has played on in the game that this one resumed, so this one is now a second try at it.
  if (kept && kept.played !== current.played) current = { level: current.level, attempt: null, isBranch: true };
  current.attempt ??= store.set(`${game.fingerprint}:tries`, games.tries(game.fingerprint) + 1);
  current.played = Date.now();
  games.save({
    ...game,
    player: store.get("player") ?? store.set("player", `${randomNumber().toString(16)}${randomNumber().toString(16)}`),
    attempt: current.attempt,
    played: current.played,
    remark: currentGame()?.remark ?? "",
    rewound: game.rewound || Boolean(current.isBranch),
  });
}

function begin(index, resume = null) {
  record();
  const level = levels[index];
  const pictures = Object.entries(level.pictures).map(([link, place]) => [link, contents.pictures[place]]);
  player.begin(
    JSON.stringify({
      level: level.text,
      pictures: Object.fromEntries(pictures),
      seed: randomNumber(),
      has_next_level: index + 1 < levels.length,
      may_rewind: contents.mayRewind,
      resume,
    }),
  );
  current = { level: index, attempt: resume?.attempt ?? null, played: resume?.played };
}

// Shows a level with the game that was left unfinished on it, if there is one.
function visit(index) {
  record();
  const last = games.of(levels[index].fingerprint).at(-1);
  begin(index, isUnfinished(last) ? last : null);
}

function pause() {
  player.pause();
  record();
}

function showMenu() {
  pause();
  const button = (level, index) => {
    const button = document.createElement("button");
    const isWon = games.of(level.fingerprint).some((game) => game.end.how === "won");
    button.textContent = `${index + 1}. ${level.name || "Level"}${isWon ? " ✓" : ""}`;
    button.setAttribute("aria-pressed", index === current.level);
    button.onclick = () => {
      visit(index);
      showMenu();
      element("play").focus();
    };
    return button;
  };
  element("levels").replaceChildren(...(levels.length > 1 ? levels.map(button) : []));
  element("play").textContent = isUnfinished(currentGame()) ? "Continue" : "Play";
  element("restart").hidden = !isUnfinished(currentGame());
  element("open-sending").hidden = games.all().length === 0;
  if (!element("menu").open) element("menu").showModal();
}

function showSending() {
  pause();
  const all = games.all();
  element("count").textContent = `You have played ${all.length} ${all.length === 1 ? "game" : "games"}.`;
  element("nickname").value = store.get("nickname") ?? "";
  element("remark").value = all.at(-1)?.remark ?? "";
  for (const id of ["remark", "download", "copy"]) element(id).disabled = all.length === 0;
  element("forgetful").hidden = store.unsaved.size === 0;
  element("sent").textContent = "";
  element("copied").hidden = true;
  element("sending").showModal();
}

// Half of an emoji, as a length limit can leave it, is no text that JSON may hold.
const wellFormed = (text) => new TextDecoder().decode(new TextEncoder().encode(text));

function signedGames() {
  const nickname = wellFormed(store.get("nickname") ?? "").trim();
  return JSON.stringify(games.all().map((game) => ({ ...game, nickname, remark: wellFormed(game.remark).trim() })));
}

function download() {
  const link = document.createElement("a");
  const words = `${contents.title} games ${store.get("nickname") ?? ""}`.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  link.download = `${words.join("-")}.${contents.extension}`;
  link.href = URL.createObjectURL(new Blob([wasm_bindgen.recordings_file(signedGames())]));
  link.click();
  element("sent").textContent = `Look for ${link.download} in your downloads. Thank you!`;
}

async function copy() {
  const text = wasm_bindgen.recordings_text(signedGames());
  try {
    await navigator.clipboard.writeText(text);
    element("sent").textContent = "Copied. Paste it into a chat or a mail. Thank you!";
  } catch {
    // Only some pages may use the clipboard.
    element("sent").textContent = "Copy all of this text, and paste it into a chat or a mail.";
    Object.assign(element("copied"), { value: text, hidden: false }).select();
  }
}

function listen() {
  element("play").onclick = () => {
    record();
    if (currentGame() && !isUnfinished(currentGame())) begin(current.level);
    element("menu").close();
  };
  element("restart").onclick = () => {
    begin(current.level);
    element("menu").close();
  };
  element("open-sending").onclick = showSending;
  element("close-sending").onclick = () => element("sending").close();
  element("download").onclick = download;
  element("copy").onclick = copy;
  element("nickname").maxLength = contents.nicknameLength;
  element("remark").maxLength = contents.remarkLength;
  element("nickname").oninput = ({ target }) => store.set("nickname", target.value);
  element("remark").oninput = ({ target }) => games.save({ ...games.all().at(-1), remark: target.value });
  for (const id of ["menu", "sending"]) element(id).onclose = () => element("game").focus();

  document.addEventListener("visibilitychange", pause);
  addEventListener("pagehide", pause);
  matchMedia("(orientation: portrait)").addEventListener("change", pause);
  const stopped = () => fail("The game has stopped. Reload the page to go on from where you were.");
  element("game").addEventListener("webglcontextlost", stopped);
  setInterval(() => (player.has_crashed() ? stopped() : record()), 1000);
}

function fail(text) {
  for (const id of ["menu", "sending"]) element(id).close();
  Object.assign(element("message"), { textContent: text, hidden: false });
}

async function main() {
  const probe = document.createElement("canvas");
  if (!(probe.getContext("webgl2") ?? probe.getContext("webgl"))) {
    return fail("This game needs WebGL, which this browser lacks or has turned off. Please try another browser.");
  }
  if (!window.WebAssembly || !window.DecompressionStream) {
    return fail("This browser is too old for the game. Please update it, or try another.");
  }
  element("message").textContent = "Loading…";
  const packed = Uint8Array.from(atob(element("module").textContent), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  await wasm_bindgen({ module_or_path: await new Response(unpacked).arrayBuffer() });

  const wishes = {
    restart: () => begin(current.level),
    next: () => visit(current.level + 1),
    menu: showMenu,
    send: showSending,
  };
  // A wish comes in the middle of a frame, and of the touch that made it.
  player = await wasm_bindgen.start(element("game"), (wish) => setTimeout(wishes[wish]));
  const last = games.all().at(-1);
  visit(Math.max(0, levels.findIndex((level) => level.fingerprint === last?.fingerprint)));
  element("title").textContent = contents.title;
  element("notes").textContent = contents.notes;
  element("message").hidden = true;
  listen();
  showMenu();
}

main().catch((error) => fail(`The game could not start: ${error.message ?? error}`));
