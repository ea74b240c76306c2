---
# new_rack holds this machine alone. To check your own servers, replace it with them:
#
# new_rack:
#   hosts:
#     gpu-[01:16].example.com:
new_rack:
  hosts:
    localhost:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
