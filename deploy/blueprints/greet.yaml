blueprint:
  name: Familiar - greet somebody
  description: >-
    Does something when one person comes into view after having been away, such as saying hello on a speaker.
    The actions can use `{{ name }}`. Do not open a lock with this: a photo held up to the camera is recognised too.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    person:
      name: Person
      description: Their "in view" sensor, on the Familiar device.
      selector:
        entity:
          filter:
            integration: mqtt
            domain: binary_sensor
            device_class: occupancy
    away:
      name: Time away
      description: Somebody who was out of view for less than this is not greeted again.
      default: 30
      selector:
        number:
          min: 0
          max: 1440
          unit_of_measurement: minutes
          mode: box
    greeting:
      name: Greeting
      selector:
        action:

mode: single

variables:
  away: !input away
  name: >-
    {{ trigger.to_state.name | regex_replace('^Familiar | in view$', '') if trigger.to_state is defined else 'you' }}

triggers:
  - trigger: state
    entity_id: !input person
    from: "off"
    to: "on"

conditions:
  # The first time needs no absence, so that the automation can be tried at once.
  - >-
    {{ not this.attributes.last_triggered or now() - trigger.from_state.last_changed >= timedelta(minutes=away) }}

actions: !input greeting
