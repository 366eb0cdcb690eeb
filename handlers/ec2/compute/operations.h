/* The handlers of instances, volumes and images, and what their files share. */
#pragma once

#include "handlers/ec2/compute/compute.h"

handler ec2_describe_images;
handler ec2_describe_instance_type_offerings;
handler ec2_describe_instances;
handler ec2_describe_volumes;

/* Stores a volume and adds it to the instance's BlockDeviceMappings. */
struct resource *volume_attach_new(struct request *req, struct resource *instance,
                                   const cJSON *disk);
const char *default_image_id(const struct request *req, bool arm);
