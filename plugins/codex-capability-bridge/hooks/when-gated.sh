# Runs its arguments only where the review gate may be on. It runs twice in each turn of a host,
# and a turn that does not use the bridge must not wait for Node.

says_on() {
  # Without its zero bytes, a file in UTF-16 reads the same.
  [ -f "$1/config.json" ] && LC_ALL=C tr -d '\000 \t\r\n' <"$1/config.json" | LC_ALL=C grep -q '"reviewGate":"[^o]'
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
