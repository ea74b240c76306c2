---
- name: Create the hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run the simulator
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, tests.simulator.ssh_rack, start, "{{ folder }}"]
        chdir: "{{ playbook_dir }}/../.."
      vars:
        folder: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/rack"
      changed_when: true

    - name: Add them to molecule's inventory
      ansible.builtin.copy:
        src: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/rack/inventory.yml"
        dest: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/inventory/rack.yml"
        mode: "0600"
