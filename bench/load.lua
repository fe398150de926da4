-- wrk script. Arguments: body, text that a success holds, a tag for this run, number of rows, and one or more
-- values of Authorization, which take turns.
-- In the body and Authorization, {n} counts requests, {fresh} never repeats, and {row} hops over all rows.
local threads = {}
local body, expected, tag, rows
local authorizations = {}
local sent = 0
successes, failures, first_failure = 0, 0, ""

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  body, expected, tag, rows = args[1], args[2], args[3], tonumber(args[4])
  for at = 5, #args do
    table.insert(authorizations, args[at])
  end
end

function request()
  sent = sent + 1
  local values = { n = sent, fresh = tag .. "-" .. sent, row = sent * 7919 % rows }
  local authorization = authorizations[sent % #authorizations + 1]
  wrk.headers["Authorization"] = authorization:gsub("{(%a+)}", values)
  if body == "" then return wrk.format("GET") end
  return wrk.format("POST", nil, nil, (body:gsub("{(%a+)}", values)))
end

function response(status, _, text)
  if status == 200 and text:find(expected, 1, true) then
    successes = successes + 1
  else
    failures = failures + 1
    if failures == 1 then first_failure = status .. " " .. text:sub(1, 300):gsub("%s+", " ") end
  end
end

function done(summary)
  local thread = threads[1]
  print(thread:get("successes"), thread:get("failures"), summary.duration, thread:get("first_failure"))
end
