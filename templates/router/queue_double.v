// An input queue of two flits, built as a skid buffer: the head, and a spare behind it.
<% include "router/queue_ports.v" %>

  reg valid_q;
  reg [ROUTES-1:0] spare_request_q;
  reg [HEADER-1:0] header_q, spare_header_q;

  // The flit behind the head is the spare, or else the one coming in. A lone route is always set,
  // so it only tells that there is a flit.
  wire advance = take_i | ~(ROUTES > 1 ? valid_q : request_o[0]);
  wire has_second = valid_i | ~ready_o;
  wire [ROUTES-1:0] second_request =
      ROUTES > 1 ? new_request | (spare_request_q & {ROUTES{~ready_o}}) : {ROUTES{has_second}};

<% if style.has_plain_flops %>  // The enables and the reset of these registers are AND-OR logic. An iCE40 shares those pins among a
  // block's flip-flops, so a few with pins of their own would be placed far from their logic.
  wire clear = <{ style.in_reset }>;
  wire [HEADER-1:0] second_header =
      (new_header & {HEADER{ready_o}}) | (spare_header_q & {HEADER{~ready_o}});

  assign next_request_o =
      ((second_request & {ROUTES{advance}}) | (request_o & {ROUTES{~advance}})) & {ROUTES{~clear}};

  always @(posedge clk_i) begin
    valid_q <= (has_second | ~advance) & ~clear;
    ready_o <= advance | ~has_second | clear;
    request_o <= next_request_o;
    spare_request_q <= second_request;
    spare_header_q <= second_header;
    header_q <= (second_header & {HEADER{advance}}) | (header_q & {HEADER{~advance}});
  end
<%- else %>  // AND-OR in place of `?:`, from which synthesis would infer larger and slower clock enables.
  assign next_request_o = (second_request & {ROUTES{advance}}) | (request_o & {ROUTES{~advance}});

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      valid_q <= 1'b0;
      ready_o <= 1'b1;
      request_o <= {ROUTES{1'b0}};
    end else begin
      valid_q <= has_second | ~advance;
      ready_o <= advance | ~has_second;
      request_o <= next_request_o;
    end
  end

  always @(posedge clk_i) begin
    spare_request_q <= second_request;
    if (ready_o) spare_header_q <= new_header;
    if (advance) header_q <= ready_o ? new_header : spare_header_q;
  end
<%- endif %>

  // A body is written to newer_q, and moves to older_q if it stalls at the head. So the high-fanout
  // clock enables come from registers, and not from the late-arriving take_i.
  reg [BODY-1:0] newer_q, older_q;
  reg head_is_newer_q;

  always @(posedge clk_i) begin
    head_is_newer_q <= advance;
    if (ready_o) newer_q <= new_body;
    if (head_is_newer_q) older_q <= newer_q;
  end

<% if style.is_lut6() %>  // AND-OR, or synthesis would share this mux with older_q and then build it twice.
  assign flit_o =
      {header_q, (newer_q & {BODY{head_is_newer_q}}) | (older_q & {BODY{~head_is_newer_q}})};
<%- else %>  assign flit_o = {header_q, head_is_newer_q ? newer_q : older_q};
<%- endif %>
<%- if is_open == 1 %>
  assign {newer_o, older_o} = {header_q, newer_q, header_q, older_q};
  assign is_newer_o = head_is_newer_q;
<%- endif %>

endmodule
