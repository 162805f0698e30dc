blueprint:
  name: Familiar - stranger at the door, with a photo
  description: >-
    Tells a phone when Familiar has had a good look at somebody whom it does not know,
    or has seen a picture of somebody enrolled being held up.
    With `--mqtt-snapshots` the notification shows their face and the scene.
    With `--mqtt-commands` it has buttons to name or ignore them.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    phone:
      name: Phone
      description: It needs Home Assistant's companion app.
      selector:
        device:
          filter:
            integration: mobile_app

mode: parallel
max: 25

triggers:
  - id: alert
    trigger: mqtt
    topic: familiar/+/camera/+/alert
    qos: 1
  - id: button
    trigger: event
    event_type: mobile_app_notification_action
  - id: answer
    trigger: mqtt
    topic: familiar/+/command/result
    qos: 1

# A button says all that its command needs, so it still works after Home Assistant has restarted:
#   AUTOMATION|name or ignore|TOPIC|GROUP|VISIT
actions:
  - choose:
      - conditions:
          - condition: trigger
            id: alert
        sequence:
          - domain: mobile_app
            type: notify
            device_id: !input phone
            title: "{{ 'A picture was held up' if trigger.payload_json.reason == 'picture' else 'Somebody unknown' }}"
            message: >-
              {% set alert = trigger.payload_json -%}
              At {{ alert.source }}, {{ as_local(as_datetime(alert.date)).strftime('%H:%M') }}.
              {%- if alert.suggestion %} {{ 'It shows' if alert.reason == 'picture' else 'They look a little like' }}
              {{ alert.suggestion }}.{% endif %}
            data:
              tag: familiar-{{ trigger.payload_json.visit }}
              # These two keep Android from saving the notification for later.
              priority: high
              ttl: 0
              image: >-
                {% set visit = trigger.payload_json.visit -%}
                {% for picture in states.image if picture.attributes.get('visit') == visit -%}
                /api/image_proxy/{{ picture.entity_id }}?visit={{ visit }}
                {%- endfor %}
              actions: >-
                {% set alert = trigger.payload_json -%}
                {% set about = [alert.command, alert.group, alert.visit] | join('|') -%}
                {{ [
                  {'action': this.entity_id ~ '|name|' ~ about, 'title': 'Name', 'behavior': 'textInput'},
                  {'action': this.entity_id ~ '|ignore|' ~ about, 'title': 'Ignore'},
                ] if alert.command and alert.group else [] }}

      - conditions:
          - condition: trigger
            id: button
          - "{{ (trigger.event.data.get('action') | string).startswith(this.entity_id ~ '|') }}"
        sequence:
          - action: mqtt.publish
            data:
              qos: 1
              topic: "{{ trigger.event.data.action.split('|')[2] }}"
              payload: >-
                {% set automation, action, _, group, visit = trigger.event.data.action.split('|') -%}
                {{ {
                  'action': action,
                  'group': group | int,
                  'name': trigger.event.data.get('reply_text', '') | string,
                  'id': automation ~ '|' ~ visit,
                } | to_json }}

      - conditions:
          - condition: trigger
            id: answer
          - "{{ trigger.payload_json.get('id', '').startswith(this.entity_id ~ '|') }}"
        sequence:
          - domain: mobile_app
            type: notify
            device_id: !input phone
            title: Familiar
            message: "{{ trigger.payload_json.message }}"
            data:
              tag: familiar-{{ trigger.payload_json.id.split('|')[1] }}
