# Sourced by the scripts that work the real window with xdotool.
# shellcheck shell=bash

# [command=demo] open_window ARGUMENT...
open_window() {
  local size=(--size 400x300)
  [[ $* != *--size* ]] || size=()
  # The X11 and GLX libraries leave memory behind when they are unloaded.
  ASAN_OPTIONS=detect_leaks=0 biotope "${command:-view}" --threads 1 "${size[@]}" "$@" 2>log &
  viewer=$!
  trap 'kill -KILL $viewer 2>/dev/null || true; cat log' EXIT
}

await() {
  local tries=0
  until "$@"; do
    kill -0 "$viewer"
    ((++tries < 600)) || { echo "gave up waiting for: $*"; exit 1; }
    sleep 0.05
  done
}
titled() { xdotool search --name "$1" >/dev/null; }
untitled() { ! titled "$1"; }
click_at() { xdotool mousemove --window "$window" "$1" "$2" click 1; }

# focus: waits for the window's first frame, and sends it the keys from now on.
focus() {
  await titled ', step '
  window=$(xdotool search --name Biotope)
  xdotool windowfocus --sync "$window"
}

# name KEYS FILE: answers the dialog that the keys open.
name() {
  xdotool key "$1"
  answer "$2"
}

answer() {
  await titled 'choosing a file'
  xdotool type --delay 1 "$1"
  xdotool key Return
  await untitled 'choosing a file'
}

save() {
  name ctrl+s "$1.ckpt"
  await test -e "$1.ckpt"
}
