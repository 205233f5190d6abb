#!/usr/bin/env bash
# Takes the pictures in docs/images again, in a real window on a virtual display.
#   docs/screenshots.sh [BINARY [SCENE...]]
# The scenes are the functions named scene_* below, and all are taken unless some are named.
# Needs Linux, with Xvfb, xdotool and ImageMagick.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
binary=$(realpath "${1:-$here/../target/release/towerlab}")
work=$(mktemp -d)
trap 'kill ${app:-} ${display:-} 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"

# Without -noreset, the server starts over when one window closes, and turns the next away.
Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>display 2>/dev/null &
display=$!
until [[ -s display ]]; do kill -0 $display; sleep 0.1; done
export DISPLAY=":$(<display)"
unset WAYLAND_DISPLAY

# A window with nothing to do uses no processor time, which is how to tell that its games are over.
rest() {
    local before= now=0
    until [[ $now == "$before" ]]; do
        before=$now
        sleep 1.5
        now=$(cut -d' ' -f14,15 "/proc/$app/stat")
    done
}
# Drawing in software is slow, so each input gets a moment.
point() { xdotool mousemove "$1" "$2"; sleep 0.5; }
click() { point "$1" "$2"; xdotool click 1; sleep 0.5; }
key() { for keys; do xdotool key "$keys"; sleep 0.5; done; }
snap() { import -window root png:- | convert - +dither -colors 255 -strip "PNG8:$here/images/$1.png"; echo "$1"; }
shot() { point 640 719; rest; snap "$1"; }

# Starts the program with these arguments, as a user who has never run it.
open() {
    [[ -z ${app:-} ]] || { kill $app; wait $app || true; }
    local home window
    home=$(mktemp -d -p "$work")
    XDG_CONFIG_HOME=$home XDG_DATA_HOME=$home XDG_STATE_HOME=$home "$binary" "$@" &
    app=$!
    window=$(timeout 60 xdotool search --sync --onlyvisible --pid $app --name . | tail -n 1)
    xdotool windowmove "$window" 0 0 windowsize "$window" 1280 720 windowfocus "$window"
    sleep 3
}

scene_editor() {
    cp -r "$here/../levels" "$here/../presets" .
    open levels/heron-crossing.ron
    shot editor
}

scene_playtest() {
    "$binary" simulate "$here/../levels/heron-crossing.ron" --runs 1 --save-plan game.ron >/dev/null
    open play "$here/../levels/heron-crossing.ron" --plan game.ron
    click 690 696 # A late wave, on the timeline.
    point 640 719
    key space; snap playtest
}

scene_walkthrough() {
    cp "$here/walkthrough/mill-road.ron" .
    open mill-road.ron
    key F6; shot balance-curves
    click 368 65; shot balance-pressure
    click 657 65; click 60 65; shot balance-audit
    key ctrl+4; rest
    # The window takes up a change to its file as it does an edit.
    sed -i 's/"damage": 61/"damage": 16/; s/ scale: (hp: 7),//; s/count: 24, interval: 0.5/count: 12, interval: 0.7/' mill-road.ron
    sleep 6; shot balance-live
    key ctrl+7; click 866 65; click 50 65; shot balance-tune
}

scene_tutorial() {
    open
    key ctrl+n
    point 206 216; xdotool mousedown 1
    point 486 216; point 486 496; point 766 496; point 766 256; point 966 256; xdotool mouseup 1
    click 1160 175 # Lay along road.
    shot tutorial-map
    key ctrl+4; click 938 59; click 940 527 # Draft waves, and agree.
    key F5 1; click 440 450; click 490 450; key Escape
    click 282 667; key space; rest # To the end, at 32×.
    key F6; shot tutorial-curves
}

scenes=("${@:2}")
(( ${#scenes[@]} )) || mapfile -t scenes < <(compgen -A function scene_ | cut -d_ -f2)
for scene in "${scenes[@]}"; do "scene_$scene"; done
