#!/usr/bin/env bash
# Makes the zip files beside this script, which ReleasedStoresTest opens: make.sh PATH-TO-RELEASED-FOLDLOG
# Run it as root with the release that wrote format 1. Each zip holds a file, its .foldlog directory, a backup, and in
# expected/ what that release printed about them.
set -euo pipefail
if [[ ${1:-} != --inside ]]; then
    # The history records the host's name, and messages record paths, so both are made neutral.
    exec unshare --uts --mount "$(realpath "$0")" --inside "$(realpath "$1")"
fi
out=$(dirname "$0")
program=$2
hostname example
mount -t tmpfs tmpfs /srv

foldlog() { "$program" "$1" "$file" "${@:2}"; }
requests() { printf '%s\n' "$@" | foldlog pipe --strict; }
receipt() { foldlog claim "$@" | sed 's/.*"receipt":"\([^"]*\)".*/\1/'; }
anchor() { foldlog anchor >>expected/anchors; }

begin() {
    mkdir -p "/srv/$1/expected"
    cd "/srv/$1"
    file=$2
}

finish() {
    foldlog backup backup >>expected/anchors
    foldlog log --all --json >expected/history
    foldlog export >expected/file
    rm -f "$out/${PWD##*/}.zip"
    zip -q -r -9 -X "$out/${PWD##*/}.zip" .
}

begin json db.json
cat >$file <<'JSON'
{
    "version": 1.50,
    "users": [
        {"id": 1, "email": "ann@example.org"},
        {"id": 2, "email": "bob@example.org"}
    ],
    "rows": [{"text": "first"}, {"text": "caf\u00e9"}],
    "master": {"tasks": [{"id": "t1", "status": "open"}]},
    "items": {"old": {"n": 0}},
    "jobs": {}
}
JSON
foldlog init
requests '{"op":"put","collection":"items","key":"old","value":{"n":1}}' \
    '{"op":"put","collection":"items","key":"kept","value":{"n":2}}'
foldlog prune --before 3 --yes
foldlog put -c items secret '{"word":"swordfish"}'
anchor
foldlog erase -c items secret --yes
foldlog init --key users=email
requests '{"op":"merge","collection":"/master/tasks","key":"t1","value":{"status":"done"},"actor":"ann","note":"why"}' \
    '{"op":"enqueue","collection":"rows","value":{"text":"third"}}' \
    '{"op":"increment","collection":"items","key":"kept","path":"/n","by":40,"id":"request-1"}' \
    '{"op":"queue","collection":"jobs","attempts":1}' \
    '{"op":"enqueue","collection":"jobs","key":"dead","value":{"n":1}}' \
    '{"op":"enqueue","collection":"jobs","key":"finished","value":{"n":2}}' \
    '{"op":"enqueue","collection":"jobs","key":"leased","value":{"n":3}}' \
    '{"op":"enqueue","collection":"jobs","key":"delayed","value":{"n":4},"delay":"5000w"}' \
    '{"op":"enqueue","collection":"jobs","key":"ready","value":{"n":5}}' \
    '{"op":"cursor","name":"indexer","seq":5}'
foldlog nack "$(receipt -c jobs)" --reason broken
foldlog ack "$(receipt -c jobs)" --keep '{"done":true}'
receipt -c jobs --lease 5000w >expected/receipt
foldlog compact --archive
anchor
cp $file stale
foldlog put -c items late '{"n":3}'
sed 's/"status": "done"/"status": "edited"/' stale >$file
rm stale
foldlog compact
foldlog put -c items live '{"n":4}'
finish

begin tdl db.tdl
printf '# A comment that stays.\nINSTALLER -name first.tcl -keep 1\n' >$file
foldlog put -c INSTALLER make.tcl '{"-keep":5,"$body":[{"$tag":"EVENT","-source":"my src"}]}'
foldlog init --others-lock
foldlog compact --archive
anchor
foldlog delete -c INSTALLER first.tcl
foldlog put -c INSTALLER live.tcl '{"-keep":2}'
finish

begin repaired db.json
foldlog put -c items a '{"n":1}'
anchor
foldlog put -c items b '{"n":"damage-me"}'
foldlog put -c items c '{"n":3}'
segment=$(grep -rl damage-me $file.foldlog/log)
printf X | dd of="$segment" bs=1 seek="$(grep -abo damage-me "$segment" | cut -d: -f1)" conv=notrunc status=none
foldlog repair --yes
foldlog put -c items d '{"n":4}'
finish
