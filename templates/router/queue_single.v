// An input queue of one flit. It fills and empties in turn, so it runs at half rate.
<% include "router/queue_ports.v" %>

  reg [HEADER-1:0] header_q;
  reg [BODY-1:0] body_q;

  assign next_request_o = new_request | (request_o & {ROUTES{~take_i}});
  assign flit_o = {header_q & (NOT_LAST | {HEADER{~ready_o}}), body_q};

  always @(posedge clk_i) begin
    if (ready_o) {header_q, body_q} <= {new_header, new_body};
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      ready_o <= 1'b1;
      request_o <= {ROUTES{1'b0}};
    end else begin
      ready_o <= ready_o ? ~valid_i : take_i;
      request_o <= next_request_o;
    end
  end

endmodule
