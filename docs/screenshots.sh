#!/usr/bin/env bash
# Takes the screenshots of the README and the walk-through again, in a real window on a virtual display.
#   docs/screenshots.sh [BINARY]
# Needs Linux, with Xvfb, xdotool and ImageMagick.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
binary=$(realpath "${1:-$here/../target/debug/towerlab}")
work=$(mktemp -d)
trap 'kill ${app:-} ${display:-} 2>/dev/null || true; rm -rf "$work"' EXIT

Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp 3>"$work/display" 2>/dev/null &
display=$!
until [[ -s $work/display ]]; do kill -0 $display; sleep 0.1; done
export DISPLAY=":$(<"$work/display")" XDG_CONFIG_HOME=$work XDG_DATA_HOME=$work XDG_STATE_HOME=$work
unset WAYLAND_DISPLAY

# A window with nothing to do uses no processor time, which is how to tell that its games are over.
rest() {
    local before= now=0
    until [[ $now == "$before" ]]; do
        before=$now
        sleep 1
        now=$(cut -d' ' -f14 "/proc/$app/stat")
    done
}
click() { xdotool mousemove "$1" "$2"; sleep 0.4; xdotool click 1; sleep 0.4; }
shot() { xdotool mousemove 640 712; rest; import -window root png:- | convert - +dither -colors 128 -strip "PNG8:$here/images/$1.png"; }
open() {
    [[ -z ${app:-} ]] || { kill $app; wait $app || true; sleep 1; }
    "$binary" "$1" >/dev/null 2>&1 &
    app=$!
    local window
    window=$(xdotool search --sync --onlyvisible --pid $app --name . | tail -n 1)
    xdotool windowmove "$window" 0 0 windowsize "$window" 1280 720 windowfocus "$window"
    sleep 5
    rest
}
balance() { click 770 20; }
page() { click "$1" 65; }
start() { click 50 65; }

"$binary" new "$work/forest-fork.ron" --from forest-fork
open "$work/forest-fork.ron"
shot editor

cp "$here/walkthrough/mill-road.ron" "$work"
open "$work/mill-road.ron"
balance
click 20 210 # Leaves the expert out.
start; shot balance-curves
page 358; shot balance-pressure
page 593; start; shot balance-audit

sed -i 's/"damage": 61/"damage": 16/; s/ scale: (hp: 7),//; s/count: 24, interval: 0.5/count: 12, interval: 0.7/' "$work/mill-road.ron"
open "$work/mill-road.ron"
shot balance-live
balance; page 796; start; shot balance-tune
