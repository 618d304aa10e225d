# yaml-language-server: $schema=config.schema.json
#
# One check of each kind, for the flights that left New York in 2013 (the nycflights13 data):
#   beamgauge validate flights.parquet -o out --config configs/flights.yaml --at 2014-01-01
checks:
  # SQL, for each record. A record for which it gives NULL is counted, and is not at fault.
  - row: sched_dep_time = hour * 100 + minute
  - name: plausible speed
    row: distance / (air_time / 60) between 100 and 600
    when: air_time > 0
    tolerance: 0.001
  # A bound on a share of the records, here for each airport.
  - {name: cancelled, share: dep_time is null, max: 0.05, by: origin, severity: warning}
  - {metric: mean, feature: dep_delay, min: -5, max: 60}
  - unique: [carrier, flight, date, origin]
  # A path is taken from the folder that the command runs in.
  - {feature: origin, in: configs/airports.csv, column: faa}
  - {fresh: time_hour, within: 1d}
