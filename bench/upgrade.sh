#!/bin/bash
# Usage, as root: bench/upgrade.sh DEBIAN_ROOT RELEASED_DEB NEW_DEB
# Boots a copy of DEBIAN_ROOT under systemd with no network, runs the released package until it has state, upgrades it by
# the changelog's steps, and checks that nothing was lost. It needs systemd-nspawn, and a root made by:
#   debootstrap --variant=minbase --include=systemd-sysv,dbus,sudo,mosquitto,mosquitto-clients,curl,jq,sqlite3,openssl bookworm DEBIAN_ROOT
set -euo pipefail

if [ "$0" != /trial/upgrade.sh ]; then
  root=$(mktemp -d)
  trap 'rm -rf --one-file-system "$root"' EXIT
  cp -a "${1:?Give the root and both packages}/." "$root"
  echo '127.0.0.1 localhost trial' >"$root/etc/hosts"
  echo trial >"$root/etc/hostname"
  mkdir "$root/trial"
  cp "$0" "$root/trial/upgrade.sh"
  cp "$2" "$root/trial/released.deb"
  cp "$3" "$root/trial/new.deb"
  [ -d /run/systemd/system ] || without_systemd=(--register=no --keep-unit)
  systemd-nspawn --quiet --boot --private-network --console=pipe "${without_systemd[@]}" -D "$root" \
    systemd.run=/trial/upgrade.sh >"$root/trial/boot" 2>&1 </dev/null || [ -f "$root/trial/log" ] || cat "$root/trial/boot"
  cat "$root/trial/log"
  [ "$(tail -1 "$root/trial/log")" = Passed ]
  exit
fi

cd /trial
exec >log 2>&1
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"; journalctl -u midwatch -o cat | tail -8' ERR
set -E
config=/etc/midwatch/midwatch.yaml
speech=/opt/midwatch/demo/night-shift.opus
origin=http://127.0.0.1:8480

as_service() { sudo -u midwatch midwatch "$@" -c $config; }
install_package() { apt-get install -qq -y "./$1.deb" </dev/null >apt.log 2>&1 || ! cat apt.log; }
sql() { sudo -u midwatch sqlite3 -readonly /var/lib/midwatch/midwatch.db "$1"; }
post() { curl -sS --fail-with-body -b cookies -c cookies -H "origin: $origin" -d "$2" "$origin/$1" >answer || ! cat answer; }
tls() { echo -h localhost -p 8883 --cafile /etc/mosquitto/ca.crt --cert "$1.crt" --key "$1.key"; }
# The latest message on a topic of the site passes a test.
latest() { grep "^midwatch/plant/$1 " heard | tail -1 | cut -d' ' -f2- | jq -en "input | $2" >/dev/null 2>&1; }
is_empty() { ! grep . "$1"; }
eventually() {
  for _ in $(seq 90); do "$@" && return; sleep 1; done
  echo "Waited in vain for: $*"
  tail -5 heard | cut -c1-1000
  false
}
sign_in_to_pages() {
  post api/sign-in '{"id":"lead-1","password":"a long password"}'
  post operator/api/sign-in '{"id":"op-18","pin":"481952"}'
}
# The shipped access list, with the board's lines for the agent that serves it.
start_broker() {
  sed '/^user board/d' /opt/midwatch/deploy/mosquitto/midwatch.acl >/etc/mosquitto/midwatch.acl
  systemctl restart mosquitto
}
listen() { mosquitto_sub $(tls scada) -v -q 1 -c -i historian -t 'midwatch/plant/#' >>heard 2>/dev/null & }
enrol() { as_service enrol --operator op-18 --console desk-1 $speech 2>enrol.log || ! cat enrol.log; }
what_must_last() {
  sql "SELECT operator, console, start_ms FROM sign_ins; SELECT * FROM action_log; SELECT operator FROM voice_lessons;
       SELECT value ->> 'id', value ->> 'kss', value ->> 'timeMs' FROM operator_records, json_each(record, '$.checkIns')"
  stat -c '%n %U:%G %a' /etc/midwatch /etc/midwatch/* /var/lib/midwatch
  sha256sum /etc/midwatch/*
  as_service account list
}

echo '== The released package'
install_package released
systemctl is-active midwatch
new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
$new -subj /CN=plant-ca -keyout ca.key -out ca.crt 2>/dev/null
for name in broker agent-desk-1 scada; do
  $new -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost \
    -subj /CN=$name -keyout $name.key -out $name.crt 2>/dev/null
done
install -o mosquitto -m 600 ca.crt broker.crt broker.key /etc/mosquitto
install -m 640 ca.crt agent-desk-1.crt agent-desk-1.key /etc/midwatch
cp /opt/midwatch/deploy/mosquitto/midwatch.conf /etc/mosquitto/conf.d
start_broker
listen
{
  echo operator,start,end,console
  for hours in -170 -2 166; do
    for operator in op-17 op-18; do
      echo "$operator,$(date -ud "$hours hours" +%FT%RZ),$(date -ud "$((hours + 8)) hours" +%FT%RZ),desk-1"
      hours=$((hours + 24))
    done
  done
} >/etc/midwatch/roster.csv
cat >>$config <<END
    audio: { type: file, path: $speech }
roster: { file: roster.csv }
operators: [{ id: op-17 }, { id: op-18, voice: true }]
hours: { rules: us-pipeline }
web: { port: 8480 }
commands: { allow: [sign-in, sign-out, acknowledge] }
mqtt:
  { url: 'mqtts://localhost:8883', caFile: ca.crt, certFile: agent-desk-1.crt, keyFile: agent-desk-1.key,
    sparkplug: { groupId: plant, nodeId: desk-1 } }
END
echo 481952 | as_service account add op-18
echo 'a long password' | as_service account add lead-1 --supervisor
enrol
systemctl restart midwatch
eventually latest desk-1/estimate '.operator == "op-17"'
sign_in_to_pages
eventually post operator/api/console '{"console":"desk-1","action":"sign-in"}'
post operator/api/check-in '{"kss":6}'
post operator/api/check-in "{\"kss\":9,\"sleep\":$(date -ud '-3 hours' '+{"fellAsleep":"%R",')$(date -ud '-1 hour' '+"woke":"%R","wokeOn":"%F"}')}"
eventually latest desk-1/alarms '.alarms | any(.type == "check-in")'
eventually latest desk-1/estimate '.operator == "op-18" and .voiceWindows > 0'
since=$(grep '/alarms ' heard | tail -1 | cut -d' ' -f2- | jq '.alarms[] | select(.type == "check-in") | .since')
systemctl stop mosquitto
has_outbox() { [ "$(sql 'SELECT count(*) FROM outbox')" -ge 5 ]; }
eventually has_outbox
sql 'SELECT id FROM outbox' >owed
what_must_last >before
[ "$(grep -cE '^[0-9a-f-]{36}\|[69]\|' before)" = 2 ]
echo "$(midwatch --version): $(wc -l <before) lines of config and state, $(wc -l <owed) messages in the outbox"

echo '== The upgrade, with the broker still down'
install_package new
systemctl is-active midwatch
is_empty <(dpkg --verify midwatch | sed '/midwatch.yaml$/d')
as_service check 2>&1 | tail -1
: >heard
start_broker
what_must_last >after
is_empty <(comm -23 <(sort -u before) <(sort -u after))
is_delivered() { ! grep -qvxFf <(cut -d' ' -f2- heard | jq -r '.id // empty') owed; }
eventually is_delivered
eventually latest desk-1/alarms ".alarms | any(.type == \"check-in\" and .since == $since and .state == \"unacknowledged\")"
eventually latest desk-1/estimate '.operator == "op-18" and .checkInAdjustment > 0 and .voiceReference == "baseline"'
sign_in_to_pages
post api/alarm '{"console":"desk-1","action":"acknowledge","alarm":"check-in/op-18"}'
echo "$(midwatch --version): all of it is there, the outbox is delivered, the alarm stands, and both accounts work"

echo '== Enrolling again, and a reload'
enrol
systemctl reload midwatch
: >heard
eventually latest desk-1/estimate '.voiceState == "scoring" and .voiceDrift != null'
eventually latest desk-1/health '.encoder == "ready" and .faultCount == 0 and .outboxEstimates < 3'
grep '/health ' heard | tail -1 | cut -d' ' -f2- | jq -c '{encoder, faultCount, outboxEstimates}'

echo '== The sandbox'
pid=$(systemctl show -P MainPID midwatch)
grep -E '^(Uid|CapBnd|NoNewPrivs|Seccomp):' "/proc/$pid/status"
grep -q '^Seccomp:.2' "/proc/$pid/status"
nsenter -t "$pid" -m findmnt -nO ro -T /etc >/dev/null
post operator/api/sign-in '{"id":"op-18","pin":"481952"}'
post operator/api/consent '{"kind":"voice","given":false}'
eventually grep -rq op-18 /var/lib/midwatch-withdrawals
is_fed() { [ "$(systemctl show -P WatchdogTimestampMonotonic midwatch)" -gt "$1" ]; }
eventually is_fed "$(systemctl show -P WatchdogTimestampMonotonic midwatch)"
[ "$(systemctl show -P NRestarts midwatch)" = 0 ]
echo 'It cannot write outside its state, notes a withdrawal, and keeps the watchdog fed'

echo '== Removal'
apt-get remove -qq -y midwatch >apt.log 2>&1
[ "$(systemctl show -P Result midwatch)" = success ] && [ ! -d "/proc/$pid" ] && [ -f $config ] && [ -f /var/lib/midwatch/midwatch.db ] || false
apt-get purge -qq -y midwatch >apt.log 2>&1
is_empty <(find /opt /var/lib -maxdepth 1 -name 'midwatch*' 2>/dev/null || true)
echo Passed
