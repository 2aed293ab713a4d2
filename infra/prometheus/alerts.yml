# For one arena, whose services are scraped as the job `seabattle`.
groups:
  - name: seabattle
    rules:
      - alert: SeabattleServiceDown
        expr: up{job="seabattle"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: SeabattleNoReferee
        expr: (sum(seabattle_referee_leases) or vector(0)) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No referee holds a partition, so no game can go on.

      - alert: SeabattlePartitionUnserved
        expr: max by (partition) (seabattle_partition_served) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No referee serves partition {{ $labels.partition }}, so its games stand still. Look at the referees' logs, and whether Postgres commits."

      - alert: SeabattleNoDirector
        expr: (sum(seabattle_director_leases) or vector(0)) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No director is at work, so no game will start.

      - alert: SeabattleKeysDiffer
        expr: count(count by (key) (seabattle_signing_key)) > 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Referees and directors sign with different keys, so audits will fail. Give them one SEABATTLE_SIGNING_KEY.

      - alert: SeabattleGamesStand
        expr: sum(seabattle_open_games) > 0 and sum(rate(seabattle_moves_total[5m])) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Games are open, and nobody moves. A worker or a command that runs bots may have gone.

      - alert: SeabattleRefereeRecovers
        expr: increase(seabattle_recoveries_total[10m]) > 20
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps losing its database or its broker. Its log says why."

      - alert: SeabattleBrokerNodeLost
        expr: max(seabattle_broker_nodes_lost) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A node of the broker confirms nothing. To lose another may stop all play.

      - alert: SeabattleMovesWait
        expr: max(seabattle_queue_lag_seconds) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Moves wait over a second for a referee. Add a referee, or partitions.

      - alert: SeabattleListsLag
        expr: max(seabattle_projection_lag_events) > 100000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Lists and ratings are far behind the log.

      - alert: SeabattleDiskLastsDays
        expr: min(seabattle_disk_days_left) < 7
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: At the last day's pace, the database's disk is full within a week. `seabattle db usage` says what takes the room.

      - alert: SeabattleDiskFillsUp
        expr: min(predict_linear(seabattle_disk_free_bytes[1h], 6 * 3600)) < 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: At the last hour's pace, the database's disk is full within six hours. Run `seabattle db usage` and `db pack`.

      - alert: SeabattleDeadLetters
        expr: increase(seabattle_dead_letters_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A line made the referee throw. Look for dead_letter in its log.

      - alert: SeabattleBotCutOff
        expr: increase(seabattle_floods_total[15m]) > 0 or increase(seabattle_gateway_floods_total[15m]) > 0
        labels: {severity: info}
        annotations:
          summary: A bot was cut off for flooding. `seabattle bot list` shows which.
