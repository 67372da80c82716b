# yaml-language-server: $schema=./midwatch.schema.json
# Check a change with: midwatch check -c midwatch.yaml
# Relative paths start at this file. Commented values are the defaults unless they say otherwise.

site:
  id: plant # the second level of every topic
  timezone: America/Chicago # times without an offset are in this zone

# agentId: desk-1            # unique within the site; the first console's id
# stateDir: ./state          # under systemd, /var/lib/midwatch
# logLevel: info

# Without this section the agent runs its own broker on 127.0.0.1:1883.
# mqtt:
#   url: mqtt://127.0.0.1:1883
#   username: desk-1
#   passwordFile: secrets/mqtt-password
#   sparkplug: { groupId: plant, nodeId: desk-1 }   # off by default

# The supervisor's board and the operator's page, on loopback. There are none by default.
# To acknowledge alarms or sign in from them, also allow those commands, below.
# web:
#   port: 8480

# Without a roster, estimates rest on time of day and observed duty, and are never "normal".
roster:
  file: rosters/dupont.yaml # a rotation without end; a CSV, XLSX or ICS file does as well

# Reported sleep overrides predicted sleep. There is none by default.
# sleepLog:
#   file: sleep.csv

# Voice is analysed only for those listed with voice: true. Everyone else is estimated from the schedule.
operators:
  - id: op-17
    voice: true
    # commute: 30m
    # chronotype: intermediate
    # sleepNeed: 8h
    # napsBeforeFirstNight: true

consoles:
  - id: desk-1
    operator: op-17 # leave out to take it from the roster
    audio:
      type: device
      device: default # on a shared card, "dsnoop:CARD=USB"
      channel: 0 # the operator's own microphone, never the loudspeaker
      # sampleRate: 16000
      # noDataAfter: 10s
  # - id: desk-2
  #   audio: { type: command, command: [parec, --raw, --format=s16le, --rate=16000, --channels=1] }
  # - id: desk-3
  #   audio: { type: rtp, address: 127.0.0.1, port: 5004 }
  # - id: desk-4
  #   audio: { type: url, url: "rtsp://192.168.1.20/desk4" }
  # - id: desk-5
  #   audio: { type: file, path: shift.flac, start: "2027-01-05T02:00" }

# schedule:
#   model: combined

# Hours-of-service limits. There are none by default.
# hours:
#   rules: us-pipeline
#   handover: 30m

# The commands to obey over MQTT and Sparkplug, and so from the pages. There are none by default.
# commands:
#   allow: [sign-in, sign-out, acknowledge, shelve, unshelve, note, upset, absence, cover, holdover, swap, deviation, mitigation, undo]

# alarms:
#   kss: 7                   # the fatigue alarm needs this much, without the voice
#   aboveRoster: 1.5         # and this much more than the roster predicts
#   fatigueDelay: 10m
#   faultDelay: 15s

# Who is told of an alarm that is still unacknowledged. Nobody by default.
# notify:
#   - { id: shift-chat, type: webhook, url: "https://chat.example.com/hooks/abc" }   # or urlFile, for a secret one
#   - { id: manager, type: email, after: 15m, to: manager@example.com, from: midwatch@example.com, host: mail.example.com }

# levels:                    # where each starts on the Karolinska Sleepiness Scale
#   elevated: 6
#   high: 7
#   severe: 8
#   hysteresis: 0.3

# duty:
#   lapseAfter: 1h           # outside rostered hours, on duty for this long after the last speech
#   signInLapsesAfter: 16h

# voice:
#   speechExpiresAfter: 2h
#   queueLimit: 64           # windows that may wait for the encoder

# encoder:
#   model: whisper           # or wav2vec2, ecapa, x-vector, onnx, acoustic
#   threads: 1

# learning:
#   retrain: true            # a voice model gains weight only by passing a test on held-out shifts

# checkIns:
#   personalise: true        # learn how each person uses the rating scale

# retention:                 # how long personal data is kept
#   checkIns: 90d
#   history: 90d
#   duty: 190d
#   actionLog: 190d
#   voice: 2d
#   voiceBaseline: 365d

# Both are off by default.
# camera: {}                 # a camera check-in, for those who consent
# metrics: { port: 9464 }    # the agent's own health, for Prometheus
