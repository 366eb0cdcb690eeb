// A group and a cluster through the AWS SDK for Go v2. test_sdks.py checks what this prints.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/emr"
	emrtypes "github.com/aws/aws-sdk-go-v2/service/emr/types"
	"github.com/aws/smithy-go"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func permission(port int32) []ec2types.IpPermission {
	return []ec2types.IpPermission{{
		IpProtocol: aws.String("tcp"), FromPort: &port, ToPort: &port,
		IpRanges: []ec2types.IpRange{{CidrIp: aws.String("10.0.0.0/8")}},
	}}
}

func showGroup(client *ec2.Client, id *string) {
	reply, err := client.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: []string{*id}})
	var refusal smithy.APIError
	if errors.As(err, &refusal) {
		fmt.Println("group", refusal.ErrorCode())
		return
	}
	group := must(reply, err).SecurityGroups[0]
	for _, rule := range group.IpPermissions {
		fmt.Println("group", *group.Description, *rule.FromPort, *rule.IpRanges[0].CidrIp)
	}
}

func exerciseGroup(client *ec2.Client) {
	id := must(client.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
		GroupName: aws.String("web"), Description: aws.String("R&D"),
	})).GroupId
	must(client.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: id, IpPermissions: permission(80)}))
	showGroup(client, id)

	must(client.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: id, IpPermissions: permission(80)}))
	must(client.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: id, IpPermissions: permission(443)}))
	showGroup(client, id)

	must(client.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: id}))
	showGroup(client, id)
}

func showCluster(reply *emr.DescribeClusterOutput) {
	status := reply.Cluster.Status
	fmt.Println("cluster", status.State, *reply.Cluster.StepConcurrencyLevel, status.Timeline.CreationDateTime.Unix())
}

func exerciseCluster(client *emr.Client) {
	id := must(client.RunJobFlow(ctx, &emr.RunJobFlowInput{
		Name: aws.String("etl"), ReleaseLabel: aws.String("emr-7.2.0"),
		ServiceRole: aws.String("EMR_DefaultRole"), JobFlowRole: aws.String("EMR_EC2_DefaultRole"),
		Instances: &emrtypes.JobFlowInstancesConfig{
			MasterInstanceType: aws.String("m5.xlarge"), InstanceCount: aws.Int32(1),
			KeepJobFlowAliveWhenNoSteps: aws.Bool(true),
		},
	})).JobFlowId
	cluster := &emr.DescribeClusterInput{ClusterId: id}
	showCluster(must(emr.NewClusterRunningWaiter(client).WaitForOutput(ctx, cluster, 5*time.Minute)))

	must(client.ModifyCluster(ctx, &emr.ModifyClusterInput{ClusterId: id, StepConcurrencyLevel: aws.Int32(3)}))
	showCluster(must(client.DescribeCluster(ctx, cluster)))

	must(client.TerminateJobFlows(ctx, &emr.TerminateJobFlowsInput{JobFlowIds: []string{*id}}))
	showCluster(must(emr.NewClusterTerminatedWaiter(client).WaitForOutput(ctx, cluster, 5*time.Minute)))
}

func main() {
	settings := must(config.LoadDefaultConfig(ctx))
	exerciseGroup(ec2.NewFromConfig(settings))
	exerciseCluster(emr.NewFromConfig(settings))
}
