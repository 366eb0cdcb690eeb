# A group through amazon.aws, which has no module for EMR. The last task checks the others.
- hosts: localhost
  connection: local
  gather_facts: false
  module_defaults:
    amazon.aws.ec2_security_group:
      name: web
      description: R&D
    amazon.aws.ec2_security_group_info:
      filters: { group-name: web }
  tasks:
    - name: Create
      amazon.aws.ec2_security_group: &first_form
        rules: [{ proto: tcp, ports: 80, cidr_ip: 10.0.0.0/8, rule_desc: office }]
        tags: { team: blue }
      register: created

    - name: Create again
      amazon.aws.ec2_security_group: *first_form
      register: repeated

    - name: Change
      amazon.aws.ec2_security_group:
        rules: [{ proto: tcp, ports: 443, group_name: web }]
        tags: { team: green }
      register: changed

    - name: Read
      amazon.aws.ec2_security_group_info:
      register: read

    - name: Delete
      amazon.aws.ec2_security_group:
        state: absent
      register: deleted

    - name: Read again
      amazon.aws.ec2_security_group_info:
      register: gone

    - name: Check
      vars:
        group: "{{ read.security_groups[0] }}"
      ansible.builtin.assert:
        that:
          - created.changed and changed.changed and deleted.changed
          - not repeated.changed
          - created.ip_permissions[0].ip_ranges[0].description == "office"
          - group.description == "R&D"
          - group.tags.team == "green"
          - group.ip_permissions | map(attribute="from_port") | list == [443]
          - group.ip_permissions[0].user_id_group_pairs[0].group_id == created.group_id
          - gone.security_groups == []
