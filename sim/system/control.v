// Runs the test of the endpoint models: counts the network's cycles, and ends the run once the
// traffic has stopped and drained, or the watchdog expires.
module flitwright_tb_control #(
  parameter SETTLE = 200  // cycles that an idle interconnect is watched for stray transfers
);
  /* verilator tracing_off */
  integer cycle = 0;
  integer quiet = 0;            // cycles since a beat last moved
  integer span = 0;             // cycles before the traffic stopped
  reg has_rounds_left = 1'b0;   // under central control
  reg stopping = 1'b0;          // no new transfer may begin

  task prepare;
    begin
      verdict.prepare;
      options.require(options.traffic_name == "uniform" && options.reset_at < 0
                      && (options.matrix_file | options.replay_file) == 0
                      && options.ready_after_valid == 0,
                      "the endpoint models take only the Makefile's options");
    end
  endtask

  // At each rising edge of the network's clock.
  task step;
    reg is_drained;
    if (!verdict.finished) begin
      cycle <= cycle + 1;
      stopping <= cycle + 1 >= options.cycles && !has_rounds_left;
      if (!stopping) span = span + 1;
      is_drained = scoreboard.sent == scoreboard.received
          && scoreboard.written_sum == scoreboard.stored_sum;
      quiet = is_drained && !stopping ? 0 : quiet + 1;
      if (verdict.failed || (is_drained ? stopping && quiet > SETTLE : quiet > options.watchdog))
      begin
        scoreboard.conclude(span);
        verdict.finish;
      end
    end
  endtask
endmodule
