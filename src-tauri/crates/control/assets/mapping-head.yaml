# How the description's operations map to rows. Correct anything: importing again keeps your edits.
# To model an action, add lines like these to its resource:
#
#     actions:
#       POST /things/{id}/close: { from: { status: open }, set: { status: closed, closed_at: $now } }
#
# For anything else, `firedrill tool handler __ID__ OPERATION` starts a TypeScript handler.
