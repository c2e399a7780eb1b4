"""From a prompt to a rule: what stops a call, and the allows that would let it through."""
