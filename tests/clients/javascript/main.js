// A group and a cluster through the AWS SDK for JavaScript v3. test_sdks.py checks what this prints.
import { EC2, EC2ServiceException } from "@aws-sdk/client-ec2";
import { EMR, waitUntilClusterRunning, waitUntilClusterTerminated } from "@aws-sdk/client-emr";

const ec2 = new EC2();
const emr = new EMR();

const permission = (port) => [
  { IpProtocol: "tcp", FromPort: port, ToPort: port, IpRanges: [{ CidrIp: "10.0.0.0/8" }] },
];

async function showGroup(id) {
  try {
    const [group] = (await ec2.describeSecurityGroups({ GroupIds: [id] })).SecurityGroups;
    for (const rule of group.IpPermissions)
      console.log(`group ${group.Description} ${rule.FromPort} ${rule.IpRanges[0].CidrIp}`);
  } catch (error) {
    if (!(error instanceof EC2ServiceException)) throw error;
    console.log(`group ${error.name}`);
  }
}

async function exerciseGroup() {
  const { GroupId } = await ec2.createSecurityGroup({ GroupName: "web", Description: "R&D" });
  await ec2.authorizeSecurityGroupIngress({ GroupId, IpPermissions: permission(80) });
  await showGroup(GroupId);

  await ec2.revokeSecurityGroupIngress({ GroupId, IpPermissions: permission(80) });
  await ec2.authorizeSecurityGroupIngress({ GroupId, IpPermissions: permission(443) });
  await showGroup(GroupId);

  await ec2.deleteSecurityGroup({ GroupId });
  await showGroup(GroupId);
}

async function showCluster(ClusterId) {
  const { Status, StepConcurrencyLevel } = (await emr.describeCluster({ ClusterId })).Cluster;
  const created = Math.floor(Status.Timeline.CreationDateTime.getTime() / 1000);
  console.log(`cluster ${Status.State} ${StepConcurrencyLevel} ${created}`);
}

async function exerciseCluster() {
  const waiter = { client: emr, maxWaitTime: 300 };
  const { JobFlowId: ClusterId } = await emr.runJobFlow({
    Name: "etl",
    ReleaseLabel: "emr-7.2.0",
    ServiceRole: "EMR_DefaultRole",
    JobFlowRole: "EMR_EC2_DefaultRole",
    Instances: { MasterInstanceType: "m5.xlarge", InstanceCount: 1, KeepJobFlowAliveWhenNoSteps: true },
  });
  await waitUntilClusterRunning(waiter, { ClusterId });
  await showCluster(ClusterId);

  await emr.modifyCluster({ ClusterId, StepConcurrencyLevel: 3 });
  await showCluster(ClusterId);

  await emr.terminateJobFlows({ JobFlowIds: [ClusterId] });
  await waitUntilClusterTerminated(waiter, { ClusterId });
  await showCluster(ClusterId);
}

await exerciseGroup();
await exerciseCluster();
