import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** HDFS in one process. Its arguments are the port of WebHDFS, and one that opens when it is ready. */
public class SmallHdfs {
  public static void main(String[] ports) throws Exception {
    new MiniDFSCluster.Builder(new Configuration(), new File("data").getAbsoluteFile())
        .nameNodeHttpPort(Integer.parseInt(ports[0]))
        .build()
        .waitActive();
    try (var ready = new java.net.ServerSocket(Integer.parseInt(ports[1]))) {
      Thread.currentThread().join();
    }
  }
}
