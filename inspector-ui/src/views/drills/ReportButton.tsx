import { FileText } from "lucide-react";
import { Button } from "../../components/Button";
import { reportFailure } from "../../components/Toasts";
import { host } from "../../host/host";
import type { ReportId } from "../../host/types";

export function ReportButton({ report }: { report: ReportId }) {
  return (
    <Button icon={FileText} onClick={() => host.openReport(report).catch(reportFailure)}>
      Open report
    </Button>
  );
}
