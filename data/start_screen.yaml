# The sites that the start screen offers first. Its scenarios run on the first, unless they name another.
sites: [colossus, prometheus, colossus-2, stargate-abilene, demo]
