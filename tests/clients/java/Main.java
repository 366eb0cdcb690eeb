// A group and a cluster through the AWS SDK for Java v2. test_sdks.py checks what this prints.
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.emr.EmrClient;

public class Main {
    static final Ec2Client ec2 = Ec2Client.create();
    static final EmrClient emr = EmrClient.create();

    static IpPermission permission(int port) {
        return IpPermission.builder().ipProtocol("tcp").fromPort(port).toPort(port)
                .ipRanges(range -> range.cidrIp("10.0.0.0/8")).build();
    }

    static void showGroup(String id) {
        try {
            var group = ec2.describeSecurityGroups(r -> r.groupIds(id)).securityGroups().get(0);
            for (var rule : group.ipPermissions())
                System.out.printf("group %s %d %s%n", group.description(), rule.fromPort(),
                        rule.ipRanges().get(0).cidrIp());
        } catch (Ec2Exception refusal) {
            System.out.println("group " + refusal.awsErrorDetails().errorCode());
        }
    }

    static void exerciseGroup() {
        var id = ec2.createSecurityGroup(r -> r.groupName("web").description("R&D")).groupId();
        ec2.authorizeSecurityGroupIngress(r -> r.groupId(id).ipPermissions(permission(80)));
        showGroup(id);

        ec2.revokeSecurityGroupIngress(r -> r.groupId(id).ipPermissions(permission(80)));
        ec2.authorizeSecurityGroupIngress(r -> r.groupId(id).ipPermissions(permission(443)));
        showGroup(id);

        ec2.deleteSecurityGroup(r -> r.groupId(id));
        showGroup(id);
    }

    static void showCluster(String id) {
        var cluster = emr.describeCluster(r -> r.clusterId(id)).cluster();
        System.out.printf("cluster %s %d %d%n", cluster.status().state(), cluster.stepConcurrencyLevel(),
                cluster.status().timeline().creationDateTime().getEpochSecond());
    }

    static void exerciseCluster() {
        var id = emr.runJobFlow(r -> r.name("etl").releaseLabel("emr-7.2.0")
                .serviceRole("EMR_DefaultRole").jobFlowRole("EMR_EC2_DefaultRole")
                .instances(i -> i.masterInstanceType("m5.xlarge").instanceCount(1)
                        .keepJobFlowAliveWhenNoSteps(true))).jobFlowId();
        emr.waiter().waitUntilClusterRunning(r -> r.clusterId(id));
        showCluster(id);

        emr.modifyCluster(r -> r.clusterId(id).stepConcurrencyLevel(3));
        showCluster(id);

        emr.terminateJobFlows(r -> r.jobFlowIds(id));
        emr.waiter().waitUntilClusterTerminated(r -> r.clusterId(id));
        showCluster(id);
    }

    public static void main(String[] arguments) {
        exerciseGroup();
        exerciseCluster();
    }
}
