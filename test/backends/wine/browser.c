// Stands in for Chrome, which does not run under Wine. Node would refuse Chrome's flags, so this starts it without them.
#include <process.h>
#include <stdlib.h>

int main(void) { return _spawnl(_P_WAIT, getenv("BRIDGE_NODE"), "node", getenv("BRIDGE_SCRIPT"), NULL); }
