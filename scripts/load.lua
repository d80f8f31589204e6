-- For wrk. Requests are made ahead of time, since wrk shares its cores with the service.
local COUNT = 100000
local requests, sent = {}, 0

-- A game with M from 10 to 20, after some picks that leave the target unreached.
local function random_lookup()
  local m = math.random(10, 20)
  local t = math.random(m + 1, m * (m + 1) / 2)
  local pool, picks, total = {}, {}, 0
  for number = 1, m do pool[number] = number end
  for _ = 1, math.random(1, m - 1) do
    local pick = table.remove(pool, math.random(#pool))
    total = total + pick
    if total >= t then break end
    picks[#picks + 1] = pick
  end
  return string.format("/v1/games/%d/%d?picked=%s", m, t, table.concat(picks, ","))
end

function init(args)
  math.randomseed(464)
  for index = 1, COUNT do
    requests[index] = wrk.format("GET", args[1] == "lookups" and random_lookup() or "/healthz")
  end
end

function request()
  sent = sent + 1
  return requests[sent % COUNT + 1]
end
