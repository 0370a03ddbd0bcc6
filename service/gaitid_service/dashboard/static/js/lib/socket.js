import { address } from "./api.js";

const SILENCE_SECONDS = 12; // the service sends heartbeats, so silence means that the link is dead
const LONGEST_WAIT_SECONDS = 5;

/** Holds a websocket open until the signal aborts. Returns a function that sends, if it is connected. */
export function keepOpen({ path, signal, onMessage, onLink }) {
  let socket, timer;
  let failures = 0;
  const after = (seconds, work) => {
    clearTimeout(timer);
    timer = setTimeout(work, seconds * 1000);
  };

  function release() {
    const old = socket;
    clearTimeout(timer);
    old.onmessage = old.onclose = null;
    // Browsers complain about closing a socket that is still connecting.
    if (old.readyState === WebSocket.CONNECTING) old.onopen = () => old.close();
    else old.close();
  }

  function lost() {
    release();
    after(Math.min(LONGEST_WAIT_SECONDS, 0.5 * 2 ** failures++), connect);
    onLink(false);
  }

  function connect() {
    socket = new WebSocket(address(path()).replace(/^http/, "ws"));
    after(SILENCE_SECONDS, lost);
    socket.onopen = () => onLink(true);
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      failures = 0;
      after(SILENCE_SECONDS, lost);
      onMessage(JSON.parse(data));
    };
  }

  if (!signal.aborted) connect();
  signal.addEventListener("abort", release);
  return (message) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
