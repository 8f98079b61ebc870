"""The bundled proofs, written against the same API that users get."""
