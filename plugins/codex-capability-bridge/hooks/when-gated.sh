# Runs its arguments only where the review gate may be on. It runs twice in each turn of a host,
# and a turn that does not use the bridge must not wait for Node.

# It starts no other program, as that is slow on Windows.
says_on() {
  [ -f "$1/config.json" ] || return
  text=
  while read -r line || [ -n "$line" ]; do text=$text$line; done <"$1/config.json"
  case $text in
    *'"reviewGate"'*) value=${text##*'"reviewGate"'} ;;
    *) return 1 ;;
  esac
  case ${value#*'"'} in
    'off"'*) return 1 ;;
  esac
}

if [ -z "${CODEX_BRIDGE_HOME:-}" ]; then
  says_on "$HOME/.codex-bridge" || says_on "${USERPROFILE:-}/.codex-bridge" || exit 0
else
  case $CODEX_BRIDGE_HOME in
    /* | ?:*) says_on "$CODEX_BRIDGE_HOME" || exit 0 ;;
    # The bridge knows how to read any other value, such as one that starts with "~".
  esac
fi
exec "$@"
