data "aws_ssoadmin_instances" "all" {}

locals {
  store = one(data.aws_ssoadmin_instances.all.identity_store_ids)
}

resource "aws_identitystore_user" "ana" {
  identity_store_id = local.store
  user_name         = "ana"
  display_name      = "Ana"

  name {
    given_name  = "Ana"
    family_name = "Example"
  }

  emails {
    value = "ana@example.com"
  }
}

resource "aws_identitystore_group" "analysts" {
  identity_store_id = local.store
  display_name      = "analysts"
}

data "aws_identitystore_user" "ana" {
  identity_store_id = local.store

  alternate_identifier {
    unique_attribute {
      attribute_path  = "UserName"
      attribute_value = aws_identitystore_user.ana.user_name
    }
  }
}

data "aws_identitystore_group" "analysts" {
  identity_store_id = local.store

  alternate_identifier {
    unique_attribute {
      attribute_path  = "DisplayName"
      attribute_value = aws_identitystore_group.analysts.display_name
    }
  }
}

output "found" {
  value = [data.aws_identitystore_user.ana.user_id, data.aws_identitystore_group.analysts.group_id]
}
